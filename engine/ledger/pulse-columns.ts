import type { Pulse } from '../contract/conversation.ts';
import { pulses } from '../store/tables/conversation.ts';

const { tool, activeAt, stalled, tokens, cost, unpricedTokens, tests, files } = pulses;

/** For a left join. Drizzle takes the group for missing if its first column is null, so that one is never null. */
export const PULSE_COLUMNS = { stalled, tool, activeAt, tokens, cost, unpricedTokens, tests, files };

export const NO_PULSE: Pulse = {
  tool: null,
  activeAt: null,
  stalled: false,
  tokens: null,
  cost: 0,
  unpricedTokens: 0,
  tests: null,
  files: null,
};
