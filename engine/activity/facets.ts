import { sql, type SQL } from 'drizzle-orm';
import type { ActivityFacet, ActivityFilter } from '../contract/activity-filter.ts';
import { OPEN_BANDS } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mergeCases, type FacetCount } from '../ledger/terms.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { ageConditions, passing, RIDERS } from './conditions.ts';
import { inBands, markConditions } from './marks.ts';

/** Facets whose values are known beforehand, and that a row answers by itself. */
const CONDITIONS_OF = {
  mark: markConditions,
  age: ageConditions,
  band: (): Record<string, SQL> => Object.fromEntries(OPEN_BANDS.map((band) => [band, inBands([band])])),
};

const VALUE_OF = { kind: sql`${items.kind}`, author: sql`${items.authorKind}`, label: sql`label.value` };

function countEach({ db }: Ledger, where: SQL, conditions: Record<string, SQL>): FacetCount[] {
  const counts = Object.values(conditions).map((condition) => sql`count(*) filter (where ${condition})`);
  const [row] = db.values<number[]>(
    sql`select ${sql.join(counts, sql`, `)} from ${standings} where ${where}`,
  );
  return Object.keys(conditions).map((id, index) => ({ id, count: row![index]! }));
}

function countByRepo({ db }: Ledger, where: SQL): FacetCount[] {
  return db.all(sql`
    select (select ${repos.name} from ${repos} where ${repos.id} = ${standings.repoId}) as id, count(*) as count
    from ${standings} where ${where} group by ${standings.repoId} order by 2 desc, 1`);
}

/** A row counts once for a value, however many of its items have it. */
function countByItems({ db }: Ledger, where: SQL, facet: keyof typeof VALUE_OF): FacetCount[] {
  const labels = facet === 'label' ? sql`, json_each(${items.labels}) as label` : sql``;
  return mergeCases(
    db.all<FacetCount>(sql`
    with listed as (select ${standings.id} from ${standings} where ${where}),
      shown as (select id as host, id as item from listed union all select host, rider from ${RIDERS} where +host in listed)
    select ${VALUE_OF[facet]} as id, count(distinct host) as count
    from shown cross join ${items} indexed by items_to_filter on ${items.id} = item and ${items.state} = 'open'${labels}
    group by ${VALUE_OF[facet]} collate nocase order by 2 desc, 1`),
  );
}

/** A facet's own choices are left out, so that each count is what choosing only that value would show. */
export function facetCounts(ledger: Ledger, filter: ActivityFilter, facet: ActivityFacet): FacetCount[] {
  const where = passing(ledger, { ...filter, [facet]: [] });
  if (facet === 'repo') return countByRepo(ledger, where);
  if (facet === 'kind' || facet === 'author' || facet === 'label') return countByItems(ledger, where, facet);
  return countEach(ledger, where, CONDITIONS_OF[facet](ledger));
}
