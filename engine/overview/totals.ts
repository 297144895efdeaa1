import { and, count, eq, inArray, isNotNull } from 'drizzle-orm';
import type { KindTotals, Totals } from '../contract/overview.ts';
import { OPEN_BANDS, OUTSIDE_REASONS, PILES, type OpenBand, type OutsideReason } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { standings } from '../store/tables/items.ts';
import { repos, type Repo } from '../store/tables/repos.ts';

function zeros<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}

function noItems(): KindTotals {
  return { total: 0, piles: zeros(PILES), bands: zeros(OPEN_BANDS) };
}

/** Every watched repository, or the one with this name. */
export function chosenRepos({ db }: Ledger, name?: string): Pick<Repo, 'id' | 'name' | 'key' | 'syncedAt'>[] {
  return db
    .select({ id: repos.id, name: repos.name, key: repos.key, syncedAt: repos.syncedAt })
    .from(repos)
    .where(and(eq(repos.active, true), name === undefined ? undefined : eq(repos.key, name.toLowerCase())))
    .all();
}

/** Each item is added to one total, one pile and one band, so the three always agree. */
export function totalsOf({ db }: Ledger, repoIds: number[]): Totals {
  const { repoId, kind, pile, outside, band } = standings;
  const groups = db
    .select({ kind, pile, outside, band, size: count() })
    .from(standings)
    .where(and(inArray(repoId, repoIds), isNotNull(pile)))
    // In the order of the index, which then answers by itself.
    .groupBy(repoId, kind, pile, outside, band)
    .all();
  const totals = {
    issue: noItems(),
    pr: noItems(),
    outside: zeros(Object.keys(OUTSIDE_REASONS) as OutsideReason[]),
  };
  for (const group of groups) {
    const ofKind = totals[group.kind];
    ofKind.total += group.size;
    ofKind.piles[group.pile!] += group.size;
    ofKind.bands[group.band as OpenBand] += group.size;
    if (group.outside) totals.outside[group.outside] += group.size;
  }
  return totals;
}
