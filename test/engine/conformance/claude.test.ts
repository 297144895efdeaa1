import { CLAUDE } from './claude.ts';
import { conformanceSuite } from './suite.ts';

conformanceSuite(CLAUDE);
