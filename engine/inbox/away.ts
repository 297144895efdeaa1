import { and, count, desc, eq, gte, inArray, lt, sql } from 'drizzle-orm';
import type { AwayReport } from '../contract/inbox.ts';
import { itemRef } from '../contract/references.ts';
import { isWaiting } from '../ledger/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { usage, usageHours } from '../store/tables/usage.ts';

const SHOWN = 5;
const HOUR_MS = 60 * 60_000;

/** Whole hours come from the roll-up, and only the part of the first from single requests. */
function spentSince({ db }: Ledger, since: number): AwayReport['spent'] {
  const wholeFrom = Math.ceil(since / HOUR_MS) * HOUR_MS;
  const tokens = sql`input + output + cache_read + cache_write`;
  const totals = { tokens: sql<number>`total(${tokens})`, dollars: sql<number>`total(cost)` };
  const start = db
    .select({ ...totals, unpriced: sql<number>`total(iif(cost is null, ${tokens}, 0))` })
    .from(usage)
    .where(and(gte(usage.at, since), lt(usage.at, wholeFrom)))
    .get()!;
  const rest = db
    .select({ ...totals, unpriced: sql<number>`total(${usageHours.unpricedTokens})` })
    .from(usageHours)
    .where(gte(usageHours.hour, wholeFrom))
    .get()!;
  return {
    used: { tokens: start.tokens + rest.tokens, dollars: start.dollars + rest.dollars },
    unpricedTokens: start.unpriced + rest.unpriced,
  };
}

export function awayReport(ledger: Ledger, since: number): AwayReport {
  const { db, store } = ledger;
  const merged = db
    .select({ repo: repos.name, number: items.number, title: items.title })
    .from(standings)
    .crossJoin(items)
    .innerJoin(repos, and(eq(repos.id, items.repoId), eq(repos.active, true)))
    .where(and(eq(standings.stage, 'merged'), gte(standings.since, since), eq(items.id, standings.id)))
    .orderBy(desc(standings.since))
    .all();
  const endedAs = (state: 'done' | 'failed'): number =>
    db
      .select({ total: count() })
      .from(runs)
      .where(and(eq(runs.state, state), gte(runs.endedAt, since)))
      .get()!.total;
  const stuck = db
    .select({ id: inbox.id, title: inbox.title, why: inbox.why, destination: inbox.destination })
    .from(inbox)
    .where(and(isWaiting(store), inArray(inbox.kind, ['login', 'budget', 'incident', 'question', 'stuck'])))
    .orderBy(desc(inbox.since))
    .all();
  return {
    merged: {
      total: merged.length,
      latest: merged
        .slice(0, SHOWN)
        .map(({ repo, number, title }) => ({ ref: itemRef(repo, number), title })),
    },
    runs: { done: endedAs('done'), failed: endedAs('failed') },
    spent: spentSince(ledger, since),
    stuck: { total: stuck.length, latest: stuck.slice(0, SHOWN) },
  };
}
