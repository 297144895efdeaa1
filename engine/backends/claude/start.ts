import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Turn } from '../backend.ts';
import type { CliSetup, CliStart, Payment } from '../cli.ts';
import { promptArgument } from '../prompt-argument.ts';
import { replaceFile, replaceJson } from '../run-files.ts';
import { DEBUG_LOG, hasConversation, STATUS_FOLDER } from './records.ts';
import { ClaudeSession } from './session.ts';
import { answeredDialogs, mcpServers, pinnedEnvironment, runSettings } from './settings.ts';

const MODEL_ALIASES = ['OPUS', 'SONNET', 'HAIKU'].map((size) => `ANTHROPIC_DEFAULT_${size}_MODEL`);

/** Sub-agents and small jobs ask for models by size, and a gateway may serve only the one that the owner named. */
function modelAliases({ gateway, configured }: CliSetup, { model }: Turn): Record<string, string> {
  if (!gateway || !model || /^(opus|sonnet|haiku)/.test(model)) return {};
  return Object.fromEntries(MODEL_ALIASES.map((name) => [name, configured[name] ?? model]));
}

export async function start(
  setup: CliSetup,
  turn: Turn,
  folder: string,
  payment: Payment,
): Promise<CliStart> {
  const isResumed = await hasConversation(folder, turn.sessionId);
  // The CLI would neither resume nor replace a transcript that a crash left with no message.
  const stale = isResumed ? [STATUS_FOLDER] : [STATUS_FOLDER, 'projects'];
  for (const name of stale) await rm(join(folder, name), { recursive: true, force: true });
  await replaceJson(folder, '.claude.json', answeredDialogs(turn, payment));
  return {
    args: [
      ...['--settings', await replaceJson(folder, 'skep-settings.json', runSettings(turn, payment))],
      ...[
        '--mcp-config',
        await replaceJson(folder, 'skep-mcp.json', mcpServers(turn)),
        '--strict-mcp-config',
      ],
      ...['--debug-file', await replaceFile(folder, DEBUG_LOG, '')],
      ...['--permission-mode', 'acceptEdits'],
      ...(turn.model ? [`--model=${turn.model}`] : []),
      ...(turn.effort ? [`--effort=${turn.effort}`] : []),
      ...[isResumed ? '--resume' : '--session-id', turn.sessionId],
      ...['--', await promptArgument(turn, isResumed)],
    ],
    env: {
      ...pinnedEnvironment(turn, payment),
      ...modelAliases(setup, turn),
      CLAUDE_CONFIG_DIR: folder,
      CLAUDE_CODE_TMPDIR: join(folder, 'tmp'),
      ...(payment.isSignIn && { CLAUDE_SECURESTORAGE_CONFIG_DIR: setup.signInFolder }),
    },
    follow: (link) => new ClaudeSession(link, turn, folder, payment.isSignIn),
  };
}
