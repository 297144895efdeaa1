import { CODEX } from './codex.ts';
import { conformanceSuite } from './suite.ts';

conformanceSuite(CODEX);
