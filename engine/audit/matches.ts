import { fromReply, SkepError } from '../contract/errors.ts';
import type { ReaderThread } from '../services/reader-thread.ts';
import type { Criteria } from './criteria.ts';
import { RUNAWAY, type IdRange, type ReaderCalls } from './reader-calls.ts';

export type AuditReader = ReaderThread<ReaderCalls>;

/** The first slice is a page. Later ones grow, up to a few milliseconds, which is all that the next search waits. */
const SLICE = { first: 256, ofPattern: 2_048, most: 8_192 };
/** For a pattern that is slow on every slice, but on none slow enough to be interrupted. */
const LONGEST_PATTERN_MS = 20_000;

/** The ids that match, newest first, a slice at a time. Nothing runs between two asks, so leaving off cancels it. */
export async function* matchesOf(
  thread: AuditReader,
  criteria: Criteria,
  { low, high }: IdRange,
): AsyncGenerator<{ ids: number[]; searched: number }, void> {
  const { since, pattern } = criteria;
  if (since !== undefined && high - low > SLICE.first)
    low = Math.max(low, (await thread.use((reader) => reader.firstSince(since))) ?? high + 1);
  let range = { low, high };
  let size = SLICE.first;
  let spentMs = 0;
  while (range.high >= low) {
    const slice = fromReply(await thread.use((reader) => reader.scan(criteria, range, size)));
    range = slice.rest;
    size = Math.min(size * 4, pattern ? SLICE.ofPattern : SLICE.most);
    spentMs += slice.patternMs;
    if (spentMs > LONGEST_PATTERN_MS) throw new SkepError('refused', RUNAWAY);
    yield { ids: slice.ids, searched: (high - range.high) / (high - low + 1) };
  }
}
