import { sql, type SQL } from 'drizzle-orm';
import type { CostRow, Grouping, Use } from '../contract/cost.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inRepo, TOKENS, USE_OF_HOURS, USE_OF_REQUESTS, type Scope } from './ranges.ts';

interface Asked {
  by: Grouping;
  sort: 'cost' | 'tokens';
  offset: number;
  limit: number;
}

export interface Breakdown {
  rows: CostRow[];
  total: number;
}

const ORDER = { cost: sql`cost desc, tokens desc`, tokens: sql`tokens desc, cost desc` };

function fromHours({ db }: Ledger, scope: Scope, { by, sort, offset, limit }: Asked): Breakdown {
  // A name can have two rows of `repos`, when it has moved from one forge to another.
  const key = by === 'repo' ? sql`(select name from repos where repos.id = repo_id)` : sql.identifier(by);
  const groups = db.all<Use & { id: string }>(sql`
    select ${key} as id, ${USE_OF_HOURS} from usage_hours
    where hour >= ${scope.from} and ${inRepo(scope)} group by 1 order by ${ORDER[sort]}, 1`);
  const rows = groups.slice(offset, offset + limit);
  return {
    rows: rows.map(({ id, ...use }) => ({ id, title: null, use, unknownRuns: 0 })),
    total: groups.length,
  };
}

/** Each run's use in the range: its own totals, or for the few that began before the range, its requests since. */
function runsInRange(scope: Scope): SQL {
  const { from } = scope;
  return sql`
    select r.id as run, r.item_id as item, p.cost, p.tokens from runs r left join pulses p on p.run_id = r.id
    where r.created_at >= ${from} and (r.turns > 0 or p.tokens is not null) and ${inRepo(scope)}
    union all
    select r.id, r.item_id, total(u.cost), total(${TOKENS}) from runs r cross join usage u on u.run_id = r.id
    where ${from} > 0 and +r.created_at < ${from} and +u.at >= ${from} and ${inRepo(scope)}
      and (r.state in ('queued', 'working', 'needs-you')
        or (r.state in ('done', 'failed', 'stopped') and r.ended_at >= ${from}))
    group by +r.id`;
}

/** Only the rows that are shown are split into kinds of token, which takes their requests. */
function fromRuns({ db }: Ledger, scope: Scope, { by, sort, offset, limit }: Asked): Breakdown {
  const groups =
    by === 'run'
      ? sql`select run as key, cost, tokens, tokens is null as unknownRuns from (${runsInRange(scope)})`
      : sql`select item as key, sum(cost) as cost, sum(tokens) as tokens, sum(tokens is null) as unknownRuns
          from (${runsInRange(scope)}) where item is not null group by item`;
  const shown = db.all<{ key: string | number; unknownRuns: number; total: number }>(sql`
    with groups as materialized (${groups})
    select key, unknownRuns, (select count(*) from groups) as total from groups
    order by ${ORDER[sort]}, key limit ${limit} offset ${offset}`);
  if (shown.length === 0)
    return { rows: [], total: db.values<[number]>(sql`select count(*) from (${groups})`)[0]![0] };

  const keys = sql`(select value from json_each(${JSON.stringify(shown.map(({ key }) => key))}))`;
  const column = by === 'run' ? sql`r.id` : sql`r.item_id`;
  const uses = db.all<Use & { key: string | number }>(sql`
    select ${column} as key, ${USE_OF_REQUESTS} from runs r cross join usage u on u.run_id = r.id
    where ${column} in ${keys} and +u.at >= ${scope.from} group by 1`);
  const names = db.all<{ key: string | number; id: string; title: string }>(
    by === 'run'
      ? sql`select id as key, id, title from runs where id in ${keys}`
      : sql`select i.id as key, repos.name || '#' || i.number as id, i.title
          from items i join repos on repos.id = i.repo_id where i.id in ${keys}`,
  );
  const useOf = new Map(uses.map(({ key, ...use }) => [key, use]));
  const nameOf = new Map(names.map(({ key, ...name }) => [key, name]));
  return {
    rows: shown.map(({ key, unknownRuns }) => ({
      ...nameOf.get(key)!,
      use: useOf.get(key) ?? null,
      unknownRuns,
    })),
    total: shown[0]!.total,
  };
}

export function breakdownOf(ledger: Ledger, scope: Scope, asked: Asked): Breakdown {
  return (asked.by === 'issue' || asked.by === 'run' ? fromRuns : fromHours)(ledger, scope, asked);
}
