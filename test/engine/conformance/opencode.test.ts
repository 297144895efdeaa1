import { OPENCODE } from './opencode.ts';
import { conformanceSuite } from './suite.ts';

conformanceSuite(OPENCODE);
