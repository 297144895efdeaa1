import { and, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { sortBy, uniqBy } from 'es-toolkit';
import { itemRef } from '../contract/references.ts';
import type { ItemHit, RunHit } from '../contract/search.ts';
import { referredTo } from '../ledger/typed-reference.ts';
import { indexQuery, lookUp } from '../ledger/word-index.ts';
import type { Store } from '../store/store.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

type Db = Store['db'];
type FoundItem = Omit<ItemHit, 'matched'> & { id: number };

function readItems(db: Db, where: SQL | undefined): FoundItem[] {
  const { id, number, kind, state, title } = items;
  return db
    .select({ id, number, kind, state, title, repo: repos.name })
    .from(items)
    .innerJoin(repos, eq(repos.id, items.repoId))
    .where(where)
    .all()
    .map(({ repo, number, ...item }) => ({ ...item, ref: itemRef(repo, number) }));
}

function itemsReferredTo(db: Db, text: string): FoundItem[] {
  const reference = referredTo(db, text);
  const found = reference ? readItems(db, reference) : [];
  return sortBy(found, [({ state }) => Number(state !== 'open'), ({ id }) => -id]);
}

export function findItems(db: Db, text: string, limit: number): ItemHit[] {
  const query = indexQuery(db, text);
  const hits = query ? lookUp(db, 'items', query, limit) : [];
  const ids = hits.map(({ id }) => id);
  const rows = new Map(readItems(db, inArray(items.id, ids)).map((row) => [row.id, row]));
  const found: (FoundItem & ItemHit)[] = [
    ...itemsReferredTo(db, text).map((item) => ({ ...item, matched: 'reference' as const })),
    ...hits.map(({ id, inTitle }) => ({
      ...rows.get(id)!,
      matched: inTitle ? ('title' as const) : ('text' as const),
    })),
  ];
  return uniqBy(found, ({ id }) => id)
    .slice(0, limit)
    .map(({ ref, kind, state, title, matched }) => ({ ref, kind, state, title, matched }));
}

export function findRuns(db: Db, text: string, limit: number): RunHit[] {
  const read = (id: string | SQL): RunHit[] =>
    db
      .select({ id: runs.id, repo: repos.name, title: runs.title, state: runs.state })
      .from(runs)
      .innerJoin(repos, eq(repos.id, runs.repoId))
      .where(and(eq(runs.id, id), eq(repos.active, true)))
      .all();
  const query = indexQuery(db, text);
  const hits = query ? lookUp(db, 'runs', query, limit) : [];
  const found = hits.flatMap(({ id }) =>
    read(sql`(select run_id from search_runs where search_runs.id = ${id})`),
  );
  return uniqBy([...read(text.toLowerCase()), ...found], ({ id }) => id).slice(0, limit);
}
