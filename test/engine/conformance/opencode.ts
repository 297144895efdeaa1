import { opencodeDialect } from '../../support/model-server/openai-chat.ts';
import type { CliUnderTest } from './cli-project.ts';

export const OPENCODE: CliUnderTest = {
  kind: 'opencode',
  dialect: opencodeDialect,
  model: 'qwen/qwen3-coder:30b',
  ownerFiles: {
    '.config/opencode/opencode.json': '{"theme":"nord"}',
    '.local/share/opencode/auth.json': '{"openai":{"type":"api","key":"dummy-owner-key"}}',
  },
  mostRefusals: 1,
};
