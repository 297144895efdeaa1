import { count, eq, sql, type SQL } from 'drizzle-orm';
import { SIGNALS, type Facet, type ItemFilter, type Signal } from '../contract/facets.ts';
import type { ProjectCounts } from '../contract/projects.ts';
import { OPEN_BANDS } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mergeCases, type FacetCount } from '../ledger/terms.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { claimOf, passing, signalConditions } from './conditions.ts';

const itsItem = eq(items.id, standings.id);

const VALUE_OF: Record<Exclude<Facet, 'signal' | 'label'>, SQL> = {
  repo: sql`(select ${repos.name} from ${repos} where ${repos.id} = ${standings.repoId})`,
  kind: sql`${standings.kind}`,
  pile: sql`${standings.pile}`,
  band: sql`${standings.band}`,
  outside: sql`${standings.outside}`,
  claim: claimOf,
  author: sql`${items.authorKind}`,
};

function countWhere(condition: SQL): SQL<number> {
  return sql<number>`count(*) filter (where ${condition})`;
}

function countEach<Key extends string>(
  keys: readonly Key[],
  conditionOf: (key: Key) => SQL,
): Record<Key, SQL<number>> {
  return Object.fromEntries(keys.map((key) => [key, countWhere(conditionOf(key))])) as Record<
    Key,
    SQL<number>
  >;
}

function signalCounts(ledger: Ledger): Record<Signal, SQL<number>> {
  const conditions = signalConditions(ledger.now());
  return countEach(SIGNALS, (signal) => conditions[signal]);
}

export function countPassing(ledger: Ledger, filter: ItemFilter): number {
  return ledger.db
    .select({ total: count() })
    .from(standings)
    .innerJoin(items, itsItem)
    .where(passing(ledger, filter))
    .get()!.total;
}

/** Each repository's open items, from the index alone. */
export function countOpen(ledger: Ledger): { id: number; count: number }[] {
  return ledger.db
    .select({ id: standings.repoId, count: count() })
    .from(standings)
    .where(passing(ledger, {}))
    .groupBy(standings.repoId)
    .all();
}

/** A repository with nothing open has no row. */
export function projectCounts(ledger: Ledger): ProjectCounts[] {
  return ledger.db
    .select({
      id: standings.repoId,
      issues: countWhere(eq(standings.kind, 'issue')),
      pulls: countWhere(eq(standings.kind, 'pr')),
      bands: countEach(OPEN_BANDS, (band) => eq(standings.band, band)),
      signals: signalCounts(ledger),
    })
    .from(standings)
    .innerJoin(items, itsItem)
    .where(passing(ledger, {}))
    .groupBy(standings.repoId)
    .all();
}

export function facetCounts(ledger: Ledger, filter: ItemFilter, facet: Facet): FacetCount[] {
  // A facet's own choices are left out, so that each count says what choosing that value would add.
  const narrows = facet === 'label' && filter.allLabels;
  const where = passing(ledger, narrows ? filter : { ...filter, [facet]: [] });
  if (facet === 'signal') {
    const counts = ledger.db
      .select(signalCounts(ledger))
      .from(standings)
      .innerJoin(items, itsItem)
      .where(where)
      .get()!;
    return SIGNALS.map((id) => ({ id, count: counts[id] }));
  }
  const [value, labels] =
    facet === 'label'
      ? [sql`label.value`, sql`, json_each(${items.labels}) as label`]
      : [VALUE_OF[facet], sql``];
  const groups = ledger.db.all<{ id: string | null; count: number }>(
    sql`select ${value} as id, count(*) as count from ${standings} join ${items} on ${itsItem}${labels}
      where ${where} group by 1 order by 2 desc, 1`,
  );
  return mergeCases(groups.filter((group): group is FacetCount => group.id !== null));
}
