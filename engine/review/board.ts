import { and, count, eq, gte, inArray, isNotNull, isNull, sql, type SQL } from 'drizzle-orm';
import { BOARD_COLUMNS, type BoardColumn, type ReviewCounts } from '../contract/review.ts';
import type { Stage } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

const WEEK_MS = 7 * 24 * 60 * 60_000;

function isAt(...stages: Stage[]): SQL {
  return inArray(standings.stage, stages);
}

/** A column only groups what the derivation said. */
export const boardColumn = sql<BoardColumn>`case
  when ${isAt('merged')} then 'merged'
  when ${isAt('closed')} then 'abandoned'
  when ${eq(standings.band, 'needs-you')} then 'needs-you'
  when ${isAt('train', 'merging')} then 'approved'
  when ${isAt('queued', 'working', 'verifying', 'publishing')} then 'fixing'
  when ${isAt('in-review', 'checks-failed', 'conflict', 'behind')} then 'changes-requested'
  when ${inArray(standings.todo, ['inspect', 'review'])} then 'unreviewed'
  when ${isAt('reviewing', 'checking')} then 'reviewing'
  else 'unreviewed' end`;

/** The standings of open pull requests, or of those that ended in the last week. */
export function pullsThatAre(ledger: Ledger, state: 'open' | 'ended', repoId?: number): SQL {
  const active = ledger.db.select({ id: repos.id }).from(repos).where(eq(repos.active, true));
  return and(
    repoId === undefined ? inArray(standings.repoId, active) : eq(standings.repoId, repoId),
    eq(standings.kind, 'pr'),
    state === 'open'
      ? isNotNull(standings.pile)
      : and(isNull(standings.pile), gte(standings.since, ledger.now() - WEEK_MS)),
  )!;
}

/** Of open pull requests. */
export function countColumns(ledger: Ledger, repoId?: number): ReviewCounts {
  const groups = ledger.db
    .select({ column: boardColumn, total: count() })
    .from(standings)
    .where(pullsThatAre(ledger, 'open', repoId))
    .groupBy(sql`1`)
    .all();
  const totals = BOARD_COLUMNS.map((column) => [
    column,
    groups.find((group) => group.column === column)?.total ?? 0,
  ]);
  return {
    open: groups.reduce((sum, { total }) => sum + total, 0),
    columns: Object.fromEntries(totals) as ReviewCounts['columns'],
  };
}
