import { and, count, eq, inArray, isNotNull, sql, type SQL } from 'drizzle-orm';
import { OPEN_BANDS, type OpenBand } from '../contract/stages.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

/** Of `items`. */
export const IS_SKEPS_MERGE = and(isNotNull(items.runId), eq(items.state, 'merged'))!;

/** The standings that lists show and totals count: one for an issue and its pull request together. */
export function hasRow({ db }: Ledger): SQL {
  const active = db.select({ id: repos.id }).from(repos).where(eq(repos.active, true));
  // The plus keeps SQLite on the index that is already in list order.
  return and(isNotNull(standings.rank), inArray(sql`+${standings.repoId}`, active))!;
}

export function countByBand(ledger: Ledger, repoId?: number): Record<OpenBand, number> {
  const groups = ledger.db
    .select({ rank: standings.rank, total: count() })
    .from(standings)
    .where(and(hasRow(ledger), repoId === undefined ? undefined : eq(standings.repoId, repoId)))
    .groupBy(standings.rank)
    .all();
  const totals = OPEN_BANDS.map((band, rank) => [
    band,
    groups.find((group) => group.rank === rank)?.total ?? 0,
  ]);
  return Object.fromEntries(totals) as Record<OpenBand, number>;
}
