import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const AGENT_CLIS = {
  claude: { name: '@anthropic-ai/claude-code', version: '2.1.361', finish: 'install.cjs' },
  codex: { name: '@openai/codex', version: '0.183.0' },
  gemini: { name: '@google/gemini-cli', version: '0.74.1' },
  opencode: { name: 'opencode-ai', version: '1.19.6', finish: 'postinstall.mjs' },
  copilot: { name: '@github/copilot', version: '1.0.102' },
};

export type CliKind = keyof typeof AGENT_CLIS;

/** ccusage is no agent, but a second reader of their records. */
const PROGRAMS = { ...AGENT_CLIS, ccusage: { name: 'ccusage', version: '20.0.24' } };
type Program = keyof typeof PROGRAMS;

function install(cli: (typeof PROGRAMS)[Program], folder: string) {
  // Built aside and renamed, so that suites which start together never see half of it.
  const draft = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies: { [cli.name]: cli.version } }));
    // An npm script's own settings would point npm back at Skep's folder.
    const env = { ...process.env, npm_config_local_prefix: undefined, npm_config_prefix: undefined };
    execSync('npm install --ignore-scripts --no-audit --no-fund', { cwd: draft, env, stdio: 'pipe' });
    // Its install script, which npm may be set not to run, puts the native program in place.
    if ('finish' in cli) {
      const scrubbed = { PATH: process.env.PATH, HOME: draft };
      execSync(`node ${cli.finish}`, {
        cwd: join(draft, 'node_modules', cli.name),
        env: scrubbed,
        stdio: 'pipe',
      });
    }
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * The folder that holds the tests' own copy of a CLI, installed on first use. Null means that its tests must skip,
 * which has then been said. Under CI=true a failure throws instead.
 */
export function cliBinFolder(kind: Program): string | null {
  const cli = PROGRAMS[kind];
  const cache = join(homedir(), '.cache', 'skep-tests');
  const folder = join(cache, `${kind}-${cli.version}`);
  try {
    mkdirSync(cache, { recursive: true });
    if (!existsSync(folder)) install(cli, folder);
    return join(folder, 'node_modules', '.bin');
  } catch (error) {
    if (process.env.CI === 'true') throw error;
    console.warn(
      `Skipping the tests of ${cli.name} ${cli.version}, which could not be installed. ${String(error)}`,
    );
    return null;
  }
}
