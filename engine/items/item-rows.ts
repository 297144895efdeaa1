import { and, asc, count, desc, eq, inArray, type SQL } from 'drizzle-orm';
import type { ItemDetail, ItemRow } from '../contract/items.ts';
import { historyOf } from '../ledger/audit.ts';
import { hasRow } from '../ledger/counts.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { verificationOf } from '../ledger/lookup.ts';
import { commentKey, tickedKeys } from '../ledger/ticks.ts';
import { intents } from '../store/tables/intents.ts';
import { comments, items, standings, type Item } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { unsentWrites } from './unsent.ts';

export function openItemRows(ledger: Ledger): ItemRow[] {
  return itemRows(ledger, and(eq(items.state, 'open'), eq(repos.active, true)), [asc(items.id)]);
}

export function itemPage(
  ledger: Ledger,
  filter: SQL | undefined,
  { offset, limit }: { offset: number; limit: number },
): { rows: ItemRow[]; total: number } {
  const where = and(hasRow(ledger), filter);
  const order = [asc(standings.rank), desc(standings.id)];
  // The page is found in the index alone, so a deep offset joins no rows that it then skips.
  const ids = ledger.db
    .select({ id: standings.id })
    .from(standings)
    .where(where)
    .orderBy(...order)
    .limit(limit)
    .offset(offset);
  return {
    rows: itemRows(ledger, inArray(items.id, ids), order),
    total: ledger.db.select({ total: count() }).from(standings).where(where).get()!.total,
  };
}

export function itemDetail(ledger: Ledger, item: Item): ItemDetail {
  const row = itemRows(ledger, eq(items.id, item.id), [])[0]!;
  const { issue, pull } = ledger.facts.factsOf(item.id);
  const itemIds = [issue, pull].flatMap((entry) => entry?.id ?? []);
  const ticked = tickedKeys(ledger, item.id);
  return {
    ...row,
    state: item.state,
    body: item.body,
    digest: item.digest,
    assignees: item.assignees,
    unsent: unsentWrites(ledger, inArray(intents.itemId, itemIds)),
    comments: ledger.db
      .select()
      .from(comments)
      .where(eq(comments.itemId, item.id))
      .orderBy(comments.createdAt)
      .all()
      .map(({ forgeId, author, trusted, body, createdAt }) => ({
        id: forgeId,
        author,
        body,
        createdAt,
        trusted: trusted || ticked.has(commentKey({ forgeId, body })),
      })),
    checks: pull?.checks ?? null,
    verification: verificationOf(ledger, row.run, row.pull?.headSha ?? null),
    history: historyOf(ledger, {
      itemIds,
      runId: row.run,
    }),
  };
}
