import { count, desc, eq, sql } from 'drizzle-orm';
import type { RecentMerge } from '../contract/activity.ts';
import type { ViewMeta } from '../contract/index.ts';
import type { ViewData } from '../contract/live.ts';
import { itemRef } from '../contract/references.ts';
import { IS_SKEPS_MERGE } from '../ledger/counts.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

const RECENT = 10;

export function readMerges({ db }: Ledger, dayStart: number): ViewData<RecentMerge, ViewMeta<'merges'>> {
  const itsStanding = eq(standings.id, items.id);
  const rows = db
    .select({ id: items.id, repo: repos.name, number: items.number, title: items.title, at: standings.since })
    .from(items)
    .innerJoin(standings, itsStanding)
    .innerJoin(repos, eq(repos.id, items.repoId))
    .where(IS_SKEPS_MERGE)
    .orderBy(desc(standings.since), desc(items.id))
    .limit(RECENT)
    .all();
  return {
    rows: rows.map(({ repo, number, ...merge }) => ({ ...merge, ref: itemRef(repo, number) })),
    meta: db
      .select({
        total: count(),
        today: sql<number>`count(*) filter (where ${standings.since} >= ${dayStart})`,
      })
      .from(items)
      .innerJoin(standings, itsStanding)
      .where(IS_SKEPS_MERGE)
      .get()!,
  };
}
