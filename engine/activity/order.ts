import { asc, desc, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { countBy } from 'es-toolkit';
import type { ActivityFilter, Sort } from '../contract/activity-filter.ts';
import type { ActivityGroup } from '../contract/activity.ts';
import { PHASES, phaseOf, STAGES, type Stage } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { passing } from './conditions.ts';
import { byStage, markConditions } from './marks.ts';

export interface Arrangement {
  filter: ActivityFilter;
  sort: Sort;
  reversed: boolean;
  grouped: boolean;
}

/** Rows' ids in list order, under their repository's head if the list is grouped. */
export interface Stretch {
  head: Omit<ActivityGroup, 'folded'> | null;
  ids: number[];
}

const phase = byStage((Object.keys(STAGES) as Stage[]).map((stage) => [stage, phaseOf(stage)]));
const repoName = sql`(select ${repos.name} from ${repos} where ${repos.id} = ${standings.repoId})`;
const number = sql`(select ${items.number} from ${items} indexed by items_to_filter
  where ${items.id} = ${standings.id} and ${items.state} = 'open')`;

/** Reversing never puts what needs the owner last. */
function orderOf({ sort, reversed }: Arrangement): SQL {
  const [up, down] = reversed ? [desc, asc] : [asc, desc];
  const { id, rank, since, openedAt } = standings;
  const keys: Record<Sort, SQLWrapper[]> = {
    'needs-you': [asc(rank)],
    furthest: [down(phase), asc(rank), up(since)],
    waiting: [up(since)],
    newest: [down(openedAt)],
    number: [up(sql`${repoName} collate nocase`), up(number)],
  };
  return sql.join([...keys[sort], down(id)], sql`, `);
}

/** Ids come as one array, which is far quicker than a row each. */
export function stretchesOf(ledger: Ledger, arrangement: Arrangement): Stretch[] {
  const rows = sql`${standings} indexed by standings_in_order where ${passing(ledger, arrangement.filter)}`;
  const order = orderOf(arrangement);
  if (!arrangement.grouped) {
    const { ids } = ledger.db.get<{ ids: string }>(
      sql`select json_group_array(id) as ids from (select ${standings.id} from ${rows} order by ${order})`,
    );
    return [{ head: null, ids: JSON.parse(ids) as number[] }];
  }
  return ledger.db
    .all<{ repo: string; ids: string; attention: number; phases: string }>(
      sql`select ${repoName} as repo, json_group_array(${standings.id} order by ${order}) as ids,
        count(*) filter (where ${markConditions(ledger).attention}) as attention,
        json_group_array(${phase}) as phases
        from ${rows} group by ${standings.repoId} order by repo collate nocase`,
    )
    .map(({ repo, attention, ...group }) => {
      const ids = JSON.parse(group.ids) as number[];
      const counts = countBy(JSON.parse(group.phases) as number[], (index) => index);
      const phases = PHASES.map((_, index) => counts[index] ?? 0);
      return { head: { id: repo, repo, size: ids.length, attention, phases }, ids };
    });
}

/** Each train's rows come together, in its order, where the first of them was. */
export function withTrainsTogether(ids: number[], trains: number[][]): number[] {
  return trains.reduce((list, cars) => {
    const aboard = new Set(cars);
    const first = list.findIndex((id) => aboard.has(id));
    if (first < 0) return list;
    const present = cars.filter((id) => list.includes(id, first));
    return list.filter((id) => !aboard.has(id)).toSpliced(first, 0, ...present);
  }, ids);
}
