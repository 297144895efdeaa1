import { sql, type SQL } from 'drizzle-orm';
import type { ActivityFacet, ActivityFilter } from '../contract/activity-filter.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { mergeCases, type FacetCount } from '../ledger/terms.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { ageConditions, passing, RIDERS } from './conditions.ts';
import { markConditions } from './marks.ts';

const VALUE_OF: Record<Exclude<ActivityFacet, 'mark' | 'age'>, SQL> = {
  repo: sql`(select ${repos.name} from ${repos} where ${repos.id} = ${standings.repoId})`,
  band: sql`${standings.band}`,
  kind: sql`${items.kind}`,
  author: sql`${items.authorKind}`,
  label: sql`label.value`,
};

/** A facet's own choices are left out, so that each count is what choosing only that value would show. */
export function facetCounts(ledger: Ledger, filter: ActivityFilter, facet: ActivityFacet): FacetCount[] {
  const where = passing(ledger, { ...filter, [facet]: [] });
  if (facet === 'mark' || facet === 'age') {
    const conditions = Object.entries((facet === 'mark' ? markConditions : ageConditions)(ledger));
    const counts = conditions.map(([, condition]) => sql`count(*) filter (where ${condition})`);
    const [row] = ledger.db.values<number[]>(
      sql`select ${sql.join(counts, sql`, `)} from ${standings} where ${where}`,
    );
    return conditions.map(([id], index) => ({ id, count: row![index]! }));
  }
  const labels = facet === 'label' ? sql`, json_each(${items.labels}) as label` : sql``;
  const groups = ledger.db.all<FacetCount>(sql`
    with listed as (select ${standings.id} from ${standings} where ${where}),
      shown as (select id as host, id as item from listed union all select host, rider from ${RIDERS} where +host in listed)
    select ${VALUE_OF[facet]} as id, count(distinct host) as count
    from shown cross join ${standings} on ${standings.id} = host cross join ${items} on ${items.id} = item${labels}
    group by ${VALUE_OF[facet]} collate nocase order by 2 desc, 1`);
  return mergeCases(groups);
}
