import { and, asc, desc, eq, inArray, isNotNull, isNull, or, sql, type SQL } from 'drizzle-orm';
import { keyBy, memoize } from 'es-toolkit';
import { INBOX_KIND_IDS } from '../contract/inbox-kinds.ts';
import type { InboxEntry, InboxSource } from '../contract/inbox.ts';
import type { CheckedParams } from '../contract/index.ts';
import type { RunRow } from '../contract/runs.ts';
import { watchedRepos } from '../ledger/counts.ts';
import { isListed, isWaiting } from '../ledger/inbox.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items, links } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import { entryActions } from './incidents.ts';

export type RunReader = (where: SQL) => RunRow[];

type Shelf = CheckedParams<'inbox'>['shelf'];
type Place = Pick<InboxEntry, 'id' | 'kind' | 'repo' | 'unblocks'>;

/** From the few links, not from the many entries. */
const WAITERS = sql`(select needed.id, count(*) as total from ${links}
  cross join ${items} as waiter on waiter.id = ${links.itemId} and waiter.state = 'open'
  cross join ${repos} as home on home.key = ${links.repo}
  cross join ${items} as needed on needed.repo_id = home.id and needed.number = ${links.number}
  where ${links.kind} = 'blocked-by' group by needed.id) as waiters`;
const UNBLOCKS = sql<number>`${inbox.unblocks} + coalesce(waiters.total, 0)`;
const KIND_ORDER = sql`instr(${INBOX_KIND_IDS.join(' ')}, ${inbox.kind})`;

function shelfCondition({ store }: Ledger, shelf: Shelf): SQL | undefined {
  if (shelf === 'waiting') return isWaiting(store);
  const onShelf =
    shelf === 'snoozed'
      ? and(isNotNull(inbox.snoozedUntil), isNull(inbox.acknowledgedAt))
      : or(eq(inbox.kind, 'incident'), isNotNull(inbox.acknowledgedAt));
  return and(isListed(store), onShelf);
}

/** Most unblocking first, then by kind, then oldest first. */
function sortShelf(ledger: Ledger, shelf: Shelf): Place[] {
  return ledger.db
    .select({ id: inbox.id, kind: inbox.kind, repo: repos.name, unblocks: UNBLOCKS.as('behind') })
    .from(inbox)
    .leftJoin(repos, eq(repos.id, inbox.repoId))
    .leftJoin(WAITERS, sql`waiters.id = ${inbox.itemId}`)
    .where(shelfCondition(ledger, shelf))
    .orderBy(isNotNull(inbox.acknowledgedAt), desc(sql`behind`), KIND_ORDER, asc(inbox.since), asc(inbox.id))
    .all();
}

export function createEntryReader(ledger: Ledger, readRuns: RunReader): ViewSources['inbox']['read'] {
  // Items change far more often than the order does. One that stops waiting is missed for a minute at most.
  const orderOf = memoize((shelf: Shelf) =>
    ledger.store.cached([inbox, links], (_minute: number, _watched: string) => sortShelf(ledger, shelf)),
  );
  return ({ shelf, kind, offset, limit }) => {
    const places = orderOf(shelf)(Math.floor(ledger.now() / 60_000), watchedRepos(ledger)).filter(
      (place) => place.kind === (kind ?? place.kind),
    );
    return {
      rows: entriesAt(ledger, readRuns, places.slice(offset, offset + limit)),
      meta: { total: places.length },
    };
  };
}

function entriesAt(ledger: Ledger, readRuns: RunReader, places: Place[]): InboxEntry[] {
  const ids = places.map(({ id }) => id);
  const rows = keyBy(ledger.db.select().from(inbox).where(inArray(inbox.id, ids)).all(), ({ id }) => id);
  const found = places.map((place) => ({ ...place, row: rows[place.id]! }));
  const itemIds = found.flatMap(({ row }) => row.itemId ?? []);
  const runIds = found.flatMap(({ row }) => (row.itemId === null ? (row.fixRun ?? row.runId ?? []) : []));
  const itemsById = new Map(itemRows(ledger, inArray(items.id, itemIds), []).map((item) => [item.id, item]));
  const runsById = new Map(readRuns(inArray(runs.id, runIds)).map((run) => [run.id, run]));
  return found.map(({ row, repo, unblocks }) => ({
    id: row.id,
    source: row.id.split(':')[0] as InboxSource,
    kind: row.kind,
    title: row.title,
    why: row.why,
    repo,
    since: row.since,
    unblocks,
    destination: row.destination,
    snoozedUntil: row.snoozedUntil,
    acknowledgedAt: row.acknowledgedAt,
    item: itemsById.get(row.itemId ?? 0) ?? null,
    run: row.itemId === null ? (runsById.get(row.fixRun ?? row.runId ?? '') ?? null) : null,
    actions: entryActions(ledger, row),
  }));
}
