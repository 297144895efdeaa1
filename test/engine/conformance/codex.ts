import { codexDialect } from '../../support/model-server/openai-responses.ts';
import type { CliUnderTest } from './cli-project.ts';

export const CODEX: CliUnderTest = {
  kind: 'codex',
  dialect: codexDialect,
  // Codex has a successor for it, which it would offer in a dialog.
  model: 'gpt-5.6-sol',
  ownerFiles: {
    '.codex/config.toml': 'model = "gpt-5.5"\n',
    '.codex/auth.json':
      '{"tokens":{"access_token":"dummy-owner-access","refresh_token":"dummy-owner-refresh"}}',
  },
  neverReports: ({ isSide }) => isSide,
  // It retries a 401 five times, and records nothing until it gives up.
  mostRefusals: 6,
};
