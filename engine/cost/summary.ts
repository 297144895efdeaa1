import { sql } from 'drizzle-orm';
import { mapValues, pick } from 'es-toolkit';
import type { Amount, CostGlance, CostSummary, Range, Use } from '../contract/cost.ts';
import type { Ledger } from '../ledger/ledger.ts';
import {
  BARS,
  HOUR_MS,
  inRepo,
  NO_USE,
  stepStart,
  TOKENS,
  USE_OF_HOURS,
  USE_OF_REQUESTS,
  type Scope,
} from './ranges.ts';

const AMOUNT = ['tokens', 'cost', 'unpricedTokens'] as const;

export type Landed = Pick<CostSummary['allTime'], 'mergedPulls' | 'closedIssues'>;

/** Skep's own merged pull requests, and the closed issues that they were written for. */
export function countLanded({ db }: Ledger, repoId: number | null): Landed {
  return db.get<Landed>(sql`
    select count(*) as mergedPulls, count(distinct issue.id) as closedIssues
    from items pull indexed by items_by_run
    cross join runs r on r.id = pull.run_id
    left join items issue on issue.id = r.item_id and issue.kind = 'issue' and issue.state = 'closed'
    where pull.run_id is not null and pull.state = 'merged' and ${inRepo({ repoId }, sql`r.repo_id`)}`);
}

function allTimeOf({ db }: Ledger, scope: Scope, landed: Landed): CostSummary['allTime'] {
  const all = db.get<Amount & { since: number | null }>(sql`
    select total(${TOKENS}) as tokens, total(cost) as cost, total(unpriced_tokens) as unpricedTokens, min(hour) as since
    from usage_hours not indexed where ${inRepo(scope)}`);
  const { countedAt } = db.get<{ countedAt: number | null }>(
    sql`select min(synced_at) as countedAt from repos where active and ${inRepo(scope, sql`id`)}`,
  );
  const per = (count: number): number | null =>
    count > 0 && all.tokens > all.unpricedTokens ? all.cost / count : null;
  const quotients = { perMergedPull: per(landed.mergedPulls), perClosedIssue: per(landed.closedIssues) };
  return { ...all, ...landed, ...quotients, countedAt };
}

function barsOf({ db, now }: Ledger, range: Range, scope: Scope, since: number): CostSummary['bars'] {
  const { step, count } = BARS[range];
  const bars: CostSummary['bars'] = [];
  let end = Number.MAX_SAFE_INTEGER;
  for (let back = 0; range === 'all' ? end > since : back < count; back++) {
    const start = stepStart(step, now(), back);
    const first = start - (start % HOUR_MS);
    const use = db.get<Use>(
      sql`select ${USE_OF_HOURS} from usage_hours where hour >= ${first} and hour < ${end} and ${inRepo(scope)}`,
    );
    bars.unshift({ ...use, start });
    end = first;
  }
  return bars;
}

function unknownRunsIn({ db }: Ledger, scope: Scope): number {
  const { unknownRuns } = db.get<{ unknownRuns: number }>(sql`
    select count(*) as unknownRuns from runs r left join pulses p on p.run_id = r.id
    where r.created_at >= ${scope.from} and r.turns > 0 and +r.state != 'working' and p.tokens is null
      and ${inRepo(scope)}`);
  return unknownRuns;
}

/** For Home, where launch time counts: it reads nothing from before the range. */
export function glanceOf(ledger: Ledger, scope: Scope): CostGlance {
  const total = ledger.db.get<Use>(
    sql`select ${USE_OF_HOURS} from usage_hours where hour >= ${scope.from} and ${inRepo(scope)}`,
  );
  return { total, unknownRuns: unknownRunsIn(ledger, scope) };
}

export function summaryOf(ledger: Ledger, range: Range, scope: Scope, landed: Landed): CostSummary {
  const { db } = ledger;
  const now = ledger.now();
  const allTime = allTimeOf(ledger, scope, landed);
  const since = allTime.since ?? now;
  const bars = barsOf(ledger, range, scope, since);
  const total = mapValues(NO_USE, (_, field) => bars.reduce((sum, bar) => sum + bar[field], 0));
  const hours = Math.max(1, (now - Math.max(scope.from, since)) / HOUR_MS);
  const lastHour = db.get<Use>(sql`
    select ${USE_OF_REQUESTS} from usage u cross join runs r on r.id = u.run_id
    where u.at > ${now - HOUR_MS} and ${inRepo(scope)}`);
  return {
    from: scope.from,
    total,
    step: BARS[range].step,
    bars,
    perHour: mapValues(pick(total, AMOUNT), (amount) => amount / hours),
    lastHour: pick(lastHour, AMOUNT),
    unknownRuns: unknownRunsIn(ledger, scope),
    allTime,
  };
}
