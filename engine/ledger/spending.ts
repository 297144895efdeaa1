import { gt, gte, sql } from 'drizzle-orm';
import type { BudgetStanding, Spend, WindowStanding } from '../contract/governor.ts';
import { periodOf, shareOf } from '../policy/budget.ts';
import { usageWindows } from '../store/tables/governor.ts';
import { usageHours } from '../store/tables/usage.ts';
import type { Ledger } from './ledger.ts';
import { findRepo } from './lookup.ts';

/** Skep's own budget first, then those of the repositories that have one. */
export function budgetStandings(ledger: Ledger): BudgetStanding[] {
  const { budget, repos } = ledger.settings.current;
  const { start, end } = periodOf(budget.period, ledger.now());
  const { repoId, input, output, cacheRead, cacheWrite, cost, hour } = usageHours;
  const byRepo = ledger.db
    .select({
      repoId,
      tokens: sql<number>`sum(${input} + ${output} + ${cacheRead} + ${cacheWrite})`,
      dollars: sql<number>`sum(${cost})`,
    })
    .from(usageHours)
    .where(gte(hour, start))
    .groupBy(repoId)
    .all();

  function standing(
    repo: string | null,
    rows: Spend[],
    { tokens, dollars }: BudgetStanding['limit'],
  ): BudgetStanding {
    const used = rows.reduce(
      (sum, row) => ({ tokens: sum.tokens + row.tokens, dollars: sum.dollars + row.dollars }),
      { tokens: 0, dollars: 0 },
    );
    const share = shareOf(used, { tokens, dollars });
    const state = share >= 1 ? 'spent' : share * 100 >= budget.warn_at ? 'warning' : 'ok';
    return { repo, used, limit: { tokens, dollars }, share, state, resetsAt: end };
  }
  const ofRepos = repos.flatMap(({ name, budget: own }) => {
    const repo = (own.tokens ?? own.dollars) !== null && findRepo(ledger, name);
    return repo
      ? standing(
          repo.name,
          byRepo.filter((row) => row.repoId === repo.id),
          own,
        )
      : [];
  });
  return [standing(null, byRepo, budget), ...ofRepos];
}

export function windowStandings({ db, now }: Ledger): WindowStanding[] {
  return db.select().from(usageWindows).where(gt(usageWindows.resetsAt, now())).all();
}

export function recordWindow({ db, store }: Ledger, window: WindowStanding): void {
  const target = [usageWindows.backend, usageWindows.name];
  store.write(() => db.insert(usageWindows).values(window).onConflictDoUpdate({ target, set: window }).run());
}
