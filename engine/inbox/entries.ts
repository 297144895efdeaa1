import { and, asc, count, desc, eq, inArray, isNotNull, isNull, or, sql, type SQL } from 'drizzle-orm';
import { INBOX_KIND_IDS } from '../contract/inbox-kinds.ts';
import type { InboxEntry, InboxSource } from '../contract/inbox.ts';
import type { CheckedParams } from '../contract/index.ts';
import type { RunRow } from '../contract/runs.ts';
import { isListed, isWaiting } from '../ledger/inbox.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items, links } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { entryActions } from './incidents.ts';

export type RunReader = (where: SQL) => RunRow[];

const UNBLOCKS = sql<number>`${inbox.unblocks} + (
  select count(*) from ${items} as needed
  cross join ${links} on ${links.repo} = ${repos.key} and ${links.number} = needed.number and ${links.kind} = 'blocked-by'
  cross join ${items} as waiter on waiter.id = ${links.itemId} and waiter.state = 'open'
  where needed.id = ${inbox.itemId})`;
const KIND_ORDER = sql`instr(${INBOX_KIND_IDS.join(' ')}, ${inbox.kind})`;

function shelfCondition({ store }: Ledger, shelf: CheckedParams<'inbox'>['shelf']): SQL | undefined {
  if (shelf === 'waiting') return isWaiting(store);
  const onShelf =
    shelf === 'snoozed'
      ? and(isNotNull(inbox.snoozedUntil), isNull(inbox.acknowledgedAt))
      : or(eq(inbox.kind, 'incident'), isNotNull(inbox.acknowledgedAt));
  return and(isListed(store), onShelf);
}

/** Most unblocking first, then by kind, then oldest first. */
export function readEntries(
  ledger: Ledger,
  readRuns: RunReader,
  { shelf, kind, offset, limit }: CheckedParams<'inbox'>,
): { rows: InboxEntry[]; meta: { total: number } } {
  const { db } = ledger;
  const where = and(shelfCondition(ledger, shelf), kind && eq(inbox.kind, kind));
  const found = db
    .select({ row: inbox, repo: repos.name, unblocks: UNBLOCKS.as('behind') })
    .from(inbox)
    .leftJoin(repos, eq(repos.id, inbox.repoId))
    .where(where)
    .orderBy(isNotNull(inbox.acknowledgedAt), desc(sql`behind`), KIND_ORDER, asc(inbox.since), asc(inbox.id))
    .limit(limit)
    .offset(offset)
    .all();
  const itemIds = found.flatMap(({ row }) => row.itemId ?? []);
  const runIds = found.flatMap(({ row }) => (row.itemId === null ? (row.fixRun ?? row.runId ?? []) : []));
  const itemsById = new Map(itemRows(ledger, inArray(items.id, itemIds), []).map((item) => [item.id, item]));
  const runsById = new Map(readRuns(inArray(runs.id, runIds)).map((run) => [run.id, run]));
  return {
    rows: found.map(({ row, repo, unblocks }) => ({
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
    })),
    meta: { total: db.select({ total: count() }).from(inbox).where(where).get()!.total },
  };
}
