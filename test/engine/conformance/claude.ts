import { claudeDialect } from '../../support/model-server/anthropic.ts';
import type { CliUnderTest } from './cli-project.ts';

export const CLAUDE: CliUnderTest = {
  kind: 'claude',
  dialect: claudeDialect,
  model: 'claude-sonnet-4-6',
  tellsReset: false,
  mostRefusals: 5,
  ownerFiles: { '.claude.json': '{"theme":"light"}', '.claude/settings.json': '{"model":"haiku"}' },
};
