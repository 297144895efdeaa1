import { and, eq, inArray, isNotNull, or, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import type { Mark } from '../contract/activity-filter.ts';
import { OPEN_BANDS, type OpenBand, type Stage } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { STALL_MS } from '../policy/clearance.ts';
import { workRulesOf } from '../policy/work-rules.ts';
import { audit } from '../store/tables/audit.ts';
import { pulses } from '../store/tables/conversation.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** How long each stage may last. A working agent is judged by its pulse, and the backlog may wait for ever. */
const PATIENCE_MS: Partial<Record<Stage, number>> = {
  queued: DAY_MS,
  verifying: STALL_MS,
  publishing: HOUR_MS,
  checking: STALL_MS,
  reviewing: STALL_MS,
  train: STALL_MS,
  merging: STALL_MS,
  'checks-failed': 7 * DAY_MS,
  conflict: 7 * DAY_MS,
  behind: 7 * DAY_MS,
  'in-review': 7 * DAY_MS,
  assigned: 14 * DAY_MS,
};

/** By rank, which is in the list's index. */
export function inBands(bands: OpenBand[]): SQL {
  return inArray(
    standings.rank,
    bands.map((band) => OPEN_BANDS.indexOf(band)),
  );
}

/** A number that depends on the row's stage; null for a stage that has none. */
export function byStage(values: [stage: string, value: number][]): SQL {
  const cases = values.map(([stage, value]) => `when '${stage}' then ${value}`);
  return sql`(case ${standings.stage} ${sql.raw(cases.join(' '))} end)`;
}

const PULL_OF_ROW = sql`(select made.id from ${items} as made
  where made.repo_id = ${standings.repoId} and made.number = ${standings.standing} ->> '$.pull.number')`;

/** The id of the last audit entry of this sort about the row's item or its pull request, or 0. */
export function lastEntryId(condition: SQL): SQL {
  const about = (item: SQLWrapper): SQL => sql`coalesce((select ${audit.id} from ${audit}
    where ${audit.itemId} = ${item} and ${condition} order by ${audit.id} desc limit 1), 0)`;
  return sql`max(${about(standings.id)}, ${about(PULL_OF_ROW)})`;
}

/** A train is meant to stand still for its soak time. */
function soakOf({ settings: { current } }: Ledger): SQL {
  const soaks = current.repos.flatMap(({ name }) => {
    const { soak } = workRulesOf(current, name).train;
    return soak > 0 ? sql`when ${name.toLowerCase()} then ${soak}` : [];
  });
  if (soaks.length === 0) return sql`0`;
  return sql`iif(${standings.stage} = 'train', (select case ${repos.key} ${sql.join(soaks, sql` `)} else 0 end
    from ${repos} where ${repos.id} = ${standings.repoId}), 0)`;
}

function stalled(ledger: Ledger): SQL {
  const silent = sql`(select ${runs.itemId} from ${runs} cross join ${pulses} on ${pulses.runId} = ${runs.id}
    where ${runs.state} = 'working' and ${pulses.stalled} and ${runs.itemId} is not null)`;
  const overdue = sql`coalesce(${standings.since} + ${byStage(Object.entries(PATIENCE_MS))} + ${soakOf(ledger)} < ${ledger.now()}, 0)`;
  return and(inBands(['in-progress', 'waiting']), or(overdue, sql`+${standings.id} in ${silent}`))!;
}

// A write is also recorded when it arrives, which can be after the question that it led to.
const lastAct = lastEntryId(sql`${audit.actor} = 'owner' and ${audit.action} not like '%.done'`);
const stuck = and(
  inBands(['needs-you']),
  sql`exists (select 1 from ${audit} as act where act.id = ${lastAct} and act.at > ${standings.asked} ->> 'at')`,
)!;

/** The filter, the counts and a row's own marks all ask these. */
export function markConditions(ledger: Ledger): Record<Mark, SQL> {
  const faulty = inArray(standings.stage, ['checks-failed', 'conflict']);
  return {
    attention: and(
      inBands(['needs-you', 'in-progress', 'waiting']),
      or(eq(standings.rank, OPEN_BANDS.indexOf('needs-you')), stalled(ledger), faulty),
    )!,
    stalled: stalled(ledger),
    'set-back': isNotNull(standings.setBackFrom),
    stuck,
  };
}
