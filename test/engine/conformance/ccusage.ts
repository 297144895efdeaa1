import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Tokens } from '../../../engine/contract/conversation.ts';
import { cliBinFolder, type CliKind } from '../../support/agent-clis.ts';
import { temporaryFolder } from '../../support/git.ts';

/** The variable that tells ccusage where a CLI's records are, and where in a run's folder that is. */
const RECORDS: Record<CliKind, [string, string]> = {
  claude: ['CLAUDE_CONFIG_DIR', ''],
  codex: ['CODEX_HOME', ''],
  gemini: ['GEMINI_DATA_DIR', '.gemini/tmp'],
  opencode: ['OPENCODE_DATA_DIR', 'data/opencode'],
  copilot: ['COPILOT_HOME', ''],
};

/** What ccusage reads from one conversation's folder. Null if it could not be installed, which has then been said. */
export async function ccusageTokens(kind: CliKind, folder: string): Promise<Tokens | null> {
  const bin = cliBinFolder('ccusage');
  if (!bin) return null;
  const [variable, below] = RECORDS[kind];
  const HOME = temporaryFolder();
  const { stdout } = await promisify(execFile)(
    join(bin, 'ccusage'),
    [kind, 'session', '--offline', '--json'],
    {
      cwd: HOME,
      env: { PATH: process.env.PATH, HOME, [variable]: join(folder, below) },
    },
  );
  const { totals } = JSON.parse(stdout);
  const { inputTokens: input, cacheReadTokens: cacheRead, cacheCreationTokens: cacheWrite } = totals;
  // For Gemini CLI and OpenCode, reasoning is in its total but not in its output.
  return { input, cacheRead, cacheWrite, output: totals.totalTokens - input - cacheRead - cacheWrite };
}
