import { sql, type SQL } from 'drizzle-orm';
import type { Range, Step, Use } from '../contract/cost.ts';

export const HOUR_MS = 3_600_000;

export const NO_USE: Use = {
  requests: 0,
  tokens: 0,
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost: 0,
  unpricedTokens: 0,
};

export const TOKENS = sql`(input + output + cache_read + cache_write)`;
const KINDS = sql`total(${TOKENS}) as tokens, total(input) as input, total(output) as output,
  total(cache_read) as cacheRead, total(cache_write) as cacheWrite, total(cost) as cost`;
/** The columns of a `Use`, over rows of `usage_hours` and over rows of `usage`. */
export const USE_OF_HOURS = sql`${KINDS}, total(requests) as requests, total(unpriced_tokens) as unpricedTokens`;
export const USE_OF_REQUESTS = sql`${KINDS}, count(*) as requests,
  total(${TOKENS}) filter (where cost is null) as unpricedTokens`;

/** From a moment until now, in one repository or in all. */
export interface Scope {
  from: number;
  repoId: number | null;
}

/** The plus keeps SQLite on the index of time. */
export function inRepo({ repoId }: Pick<Scope, 'repoId'>, column: SQL = sql`repo_id`): SQL {
  return repoId === null ? sql`true` : sql`+${column} = ${repoId}`;
}

export const BARS: Record<Range, { step: Step; count: number }> = {
  day: { step: 'hour', count: 24 },
  week: { step: 'day', count: 7 },
  month: { step: 'day', count: 30 },
  year: { step: 'month', count: 12 },
  all: { step: 'month', count: Infinity },
};

/** The start of the step that holds `now`, or of one so many before it. Days and months follow the local clock. */
export function stepStart(step: Step, now: number, back: number): number {
  if (step === 'hour') return (Math.floor(now / HOUR_MS) - back) * HOUR_MS;
  const today = new Date(now);
  const [year, month] = [today.getFullYear(), today.getMonth()];
  const start = step === 'day' ? new Date(year, month, today.getDate() - back) : new Date(year, month - back);
  return start.getTime();
}

/** On a whole hour of UTC, as the roll-up is, so that every table of a range adds up to the same. */
export function rangeStart(range: Range, now: number): number {
  const { step, count } = BARS[range];
  return range === 'all' ? 0 : Math.floor(stepStart(step, now, count - 1) / HOUR_MS) * HOUR_MS;
}
