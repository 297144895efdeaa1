import type { BackendSettings } from '../contract/settings.ts';
import type { BackendContext } from './access.ts';
import type { Backend } from './backend.ts';
import { createClaudeBackend } from './claude/claude.ts';
import { createCommandBackend } from './command.ts';

export { createPracticeBackend } from './practice.ts';

const KINDS = { claude: createClaudeBackend, command: createCommandBackend };

export function createBackend(id: string, settings: BackendSettings, context: BackendContext): Backend {
  return KINDS[settings.kind](id, settings, context);
}
