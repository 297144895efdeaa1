import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const CLAUDE_VERSION = '2.1.358';
const PACKAGE = '@anthropic-ai/claude-code';

function install(folder: string) {
  // Built aside and renamed, so that suites which start together never see half of it.
  const draft = mkdtempSync(`${folder}-`);
  try {
    writeFileSync(
      join(draft, 'package.json'),
      JSON.stringify({ dependencies: { [PACKAGE]: CLAUDE_VERSION } }),
    );
    // An npm script's own settings would point npm back at Skep's folder.
    const env = { ...process.env, npm_config_local_prefix: undefined, npm_config_prefix: undefined };
    execSync('npm install --ignore-scripts --no-audit --no-fund', { cwd: draft, env, stdio: 'pipe' });
    // Its install script, which npm may be set not to run, puts the native program in place.
    execFileSync(process.execPath, ['-e', "require('./install.cjs')"], {
      cwd: join(draft, 'node_modules', PACKAGE),
      stdio: 'pipe',
    });
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * The folder that holds the tests' own `claude`, installed on first use. Null means that `suite` must skip,
 * which has then been said by name. Under CI=true a failure throws instead.
 */
export function claudeBinFolder(suite: string): string | null {
  const cache = join(homedir(), '.cache', 'skep-tests');
  const folder = join(cache, `claude-code-${CLAUDE_VERSION}`);
  try {
    mkdirSync(cache, { recursive: true });
    if (!existsSync(folder)) install(folder);
    return join(folder, 'node_modules', '.bin');
  } catch (error) {
    if (process.env.CI === 'true') throw error;
    console.warn(
      `Skipping "${suite}": Claude Code ${CLAUDE_VERSION} could not be installed. ${String(error)}`,
    );
    return null;
  }
}
