import { eq, type SQL } from 'drizzle-orm';
import type { ItemRow } from '../contract/items.ts';
import { itemRef } from '../contract/references.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

/** Items as every list shows them. `where` and `order` may use `items`, `standings` and `repos`. */
export function itemRows({ db }: Ledger, where: SQL | undefined, order: SQL[]): ItemRow[] {
  const { id, number, kind, title, author, authorKind, labels, url } = items;
  return db
    .select({
      id,
      repo: repos.name,
      number,
      kind,
      title,
      author,
      authorKind,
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
