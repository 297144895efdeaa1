import { and, count, eq, inArray, isNull, or, sql, type SQL } from 'drizzle-orm';
import { isEqual, pick } from 'es-toolkit';
import type { InboxCounts } from '../contract/app.ts';
import { INBOX_KIND_IDS } from '../contract/inbox-kinds.ts';
import type { Need } from '../policy/inbox-entry.ts';
import type { Store } from '../store/store.ts';
import { inbox } from '../store/tables/inbox.ts';
import { repos } from '../store/tables/repos.ts';

/** The entries of a repository that has left the settings are kept, like its items, but shown nowhere. */
export function isListed({ db }: Store): SQL {
  const active = db.select({ id: repos.id }).from(repos).where(eq(repos.active, true));
  return or(isNull(inbox.repoId), inArray(inbox.repoId, active))!;
}

/** What badges count and notifications tell of. */
export function isWaiting(store: Store): SQL {
  return and(isListed(store), isNull(inbox.snoozedUntil), isNull(inbox.acknowledgedAt))!;
}

export interface InboxWriter {
  /** Writes only what differs. `since` counts if the entry or its cause is new. */
  put(need: Need, since: number): void;
  remove(id: string): void;
}

/** For use inside `Store.write`. */
export function createInboxWriter({ db }: Store): InboxWriter {
  const byId = eq(inbox.id, sql.placeholder('id'));
  const find = db.select().from(inbox).where(byId).prepare();
  const remove = db.delete(inbox).where(byId).prepare();
  return {
    put(need, since) {
      const told = { repoId: null, itemId: null, runId: null, unblocks: 0, task: null, ...need };
      const known = find.get({ id: need.id });
      if (known && isEqual(pick(known, Object.keys(told) as (keyof Need)[]), told)) return;
      const afresh = { since, told: false, snoozedUntil: null, acknowledgedAt: null, fixRun: null };
      const row = { ...afresh, ...(known?.cause === need.cause && known), ...told };
      db.insert(inbox).values(row).onConflictDoUpdate({ target: inbox.id, set: row }).run();
    },
    remove: (id) => void remove.run({ id }),
  };
}

export function countInbox(store: Store): InboxCounts {
  const groups = store.db
    .select({
      kind: inbox.kind,
      total: count(),
      snoozed: count(inbox.snoozedUntil),
      items: count(inbox.itemId),
    })
    .from(inbox)
    .where(and(isListed(store), isNull(inbox.acknowledgedAt)))
    .groupBy(inbox.kind)
    .all();
  const counts: InboxCounts = {
    waiting: 0,
    snoozed: 0,
    items: 0,
    kinds: Object.fromEntries(INBOX_KIND_IDS.map((kind) => [kind, 0])) as InboxCounts['kinds'],
  };
  for (const { kind, total, snoozed, items } of groups) {
    counts.kinds[kind] = total - snoozed;
    counts.waiting += total - snoozed;
    counts.snoozed += snoozed;
    counts.items += items;
  }
  return counts;
}
