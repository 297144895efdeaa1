import type { Reply } from '../contract/errors.ts';
import type { Criteria } from './criteria.ts';

/** Both ends are included. */
export interface IdRange {
  low: number;
  high: number;
}

export interface Slice {
  /** Newest first. */
  ids: number[];
  rest: IdRange;
  /** The time that the pattern took. */
  patternMs: number;
}

export interface ReaderCalls {
  /** The lowest id of an entry from this time on, or null. */
  firstSince(at: number): Promise<number | null>;
  /** Looks at `size` candidates, from the top of the range. */
  scan(criteria: Criteria, range: IdRange, size: number): Promise<Reply<Slice>>;
}

export const RUNAWAY =
  'The pattern took too long, so the search was stopped. Simplify it: a repeat inside a repeat, as in (a+)+, is the usual cause.';
