import { and, asc, count, desc, eq, inArray, type SQL } from 'drizzle-orm';
import type { ItemDetail, ItemRow } from '../contract/items.ts';
import { itemRef } from '../contract/references.ts';
import { historyOf } from '../ledger/audit.ts';
import { hasRow } from '../ledger/counts.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { verificationOf } from '../ledger/lookup.ts';
import { comments, items, standings, type Item } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

function readRows({ db }: Ledger, where: SQL | undefined, order: SQL[]): ItemRow[] {
  const { id, number, kind, title, author, labels, url } = items;
  return db
    .select({
      id,
      repo: repos.name,
      number,
      kind,
      title,
      author,
      labels,
      url,
      since: standings.since,
      standing: standings.standing,
    })
    .from(items)
    .innerJoin(standings, eq(standings.id, items.id))
    .innerJoin(repos, eq(repos.id, items.repoId))
    .where(where)
    .orderBy(...order)
    .all()
    .map(({ standing, ...row }) => ({ ...row, ref: itemRef(row.repo, row.number), ...standing }));
}

export function openItemRows(ledger: Ledger): ItemRow[] {
  return readRows(ledger, and(eq(items.state, 'open'), eq(repos.active, true)), [asc(items.id)]);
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
    rows: readRows(ledger, inArray(items.id, ids), order),
    total: ledger.db.select({ total: count() }).from(standings).where(where).get()!.total,
  };
}

export function itemDetail(ledger: Ledger, item: Item): ItemDetail {
  const row = readRows(ledger, eq(items.id, item.id), [])[0]!;
  const { issue, pull } = ledger.facts.factsOf(item.id);
  const { forgeId, author, trusted, body, createdAt } = comments;
  return {
    ...row,
    state: item.state,
    body: item.body,
    digest: item.digest,
    comments: ledger.db
      .select({ id: forgeId, author, trusted, body, createdAt })
      .from(comments)
      .where(eq(comments.itemId, item.id))
      .orderBy(createdAt)
      .all(),
    checks: pull?.checks ?? null,
    verification: verificationOf(ledger, row.run, row.pull?.headSha ?? null),
    history: historyOf(ledger, {
      itemIds: [issue, pull].flatMap((entry) => entry?.id ?? []),
      runId: row.run,
    }),
  };
}
