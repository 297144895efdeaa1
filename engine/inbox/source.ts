import type { Table } from 'drizzle-orm';
import type { Need } from '../policy/inbox-entry.ts';

/** One reason for which the owner can be needed, other than an item's standing. */
export interface Source {
  /** It is asked again after a commit to one of these, a change of settings, and each minute. */
  tables: Table[];
  /** For what is only in memory. Returns how to stop listening. */
  onChange?: (listener: () => void) => () => void;
  /** Ids need be unique only within the source. Null while it cannot tell, which keeps what it said last. */
  find(): Need[] | null;
}

/** A failure that nothing has mended is no longer news after this long. */
export const FAILURE_NEWS_MS = 3 * 24 * 60 * 60_000;
