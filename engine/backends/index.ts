import { SkepError } from '../contract/errors.ts';
import type { BackendSettings, CliSettings } from '../contract/settings.ts';
import type { BackendContext } from './access.ts';
import type { Backend } from './backend.ts';
import { claude } from './claude/claude.ts';
import { createCliBackend } from './cli-backend.ts';
import type { Cli } from './cli.ts';
import { codex } from './codex/codex.ts';
import { createCommandBackend } from './command.ts';
import { opencode } from './opencode/opencode.ts';
import { copilot } from './copilot/copilot.ts';
import { gemini } from './gemini/gemini.ts';

export { createPracticeBackend } from './practice.ts';

const CLIS: Partial<Record<CliSettings['kind'], Cli>> = { claude, codex, gemini, copilot, opencode };

export function createBackend(id: string, settings: BackendSettings, context: BackendContext): Backend {
  if (settings.kind === 'command') return createCommandBackend(id, settings, context);
  const cli = CLIS[settings.kind];
  if (!cli) throw new SkepError('unavailable', `Skep cannot run ${settings.kind}.`);
  return createCliBackend(cli, id, settings, context);
}
