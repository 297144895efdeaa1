import { and, count, eq, inArray, isNotNull, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { sumBy } from 'es-toolkit';
import { OPEN_BANDS, type OpenBand } from '../contract/stages.ts';
import type { Store } from '../store/store.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

/** Of `items`. */
export const IS_SKEPS_MERGE = and(isNotNull(items.runId), eq(items.state, 'merged'))!;

/** Noted when an item comes, goes or reaches another stage or band. Most changes to a standing move no count or order. */
export const PLACES = 'places';

/** Names the repositories that are watched. Their rows change with every sync, and this hardly ever does. */
export function watchedRepos({ db }: Pick<Ledger, 'db'>): string {
  return db.get<{ names: string }>(sql`select group_concat(id || name) as names from ${repos} where active`)
    .names;
}

function activeRepos({ db }: Ledger): SQLWrapper {
  return db.select({ id: repos.id }).from(repos).where(eq(repos.active, true));
}

/** The standings that lists show and totals count: one for an issue and its pull request together. */
export function hasRow(ledger: Ledger): SQL {
  // The plus keeps SQLite on the index that is already in list order.
  return and(isNotNull(standings.rank), inArray(sql`+${standings.repoId}`, activeRepos(ledger)))!;
}

type RankCount = { repoId: number; rank: number | null; total: number };

const counters = new WeakMap<Store, (watched: string) => RankCount[]>();

/** The summary and every repository's card ask after each change, and one reading serves them all. */
function countRanks(ledger: Ledger): RankCount[] {
  const { store, db } = ledger;
  const { repoId, rank } = standings;
  const read = (): RankCount[] =>
    db
      .select({ repoId, rank, total: count() })
      .from(standings)
      .where(and(isNotNull(rank), inArray(repoId, activeRepos(ledger))))
      .groupBy(repoId, rank)
      .all();
  if (!counters.has(store)) counters.set(store, store.cached<[string], RankCount[]>([PLACES], read));
  return counters.get(store)!(watchedRepos(ledger));
}

export function countByBand(ledger: Ledger, repoId?: number): Record<OpenBand, number> {
  const groups = countRanks(ledger).filter((group) => repoId === undefined || group.repoId === repoId);
  const totals = OPEN_BANDS.map((band, rank) => [
    band,
    sumBy(groups, (group) => (group.rank === rank ? group.total : 0)),
  ]);
  return Object.fromEntries(totals) as Record<OpenBand, number>;
}
