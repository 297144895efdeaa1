import { geminiDialect } from '../../support/model-server/gemini.ts';
import type { CliUnderTest } from './cli-project.ts';
import { conformanceSuite } from './suite.ts';

const GEMINI: CliUnderTest = {
  kind: 'gemini',
  dialect: geminiDialect,
  model: 'gemini-2.5-pro',
  ownerFiles: { '.gemini/settings.json': '{"ui":{"theme":"GitHub"}}' },
};

conformanceSuite(GEMINI);
