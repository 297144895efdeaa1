import { gte, sql } from 'drizzle-orm';
import type { Ledger } from '../ledger/ledger.ts';
import { budgetStandings } from '../ledger/spending.ts';
import { periodOf } from '../policy/budget.ts';
import { usageHours } from '../store/tables/usage.ts';
import type { ViewSources } from '../views/subject.ts';

/** A period ends with no write to tell of it. */
const REREAD_MS = 60_000;

/** Apart from `summary`, which is read again whenever any item moves. */
export function spendView(ledger: Ledger): Pick<ViewSources, 'spend'> {
  return {
    spend: {
      tables: [usageHours],
      onChange(listener) {
        const timer = setInterval(listener, REREAD_MS).unref();
        return () => clearInterval(timer);
      },
      read() {
        const { period, run } = ledger.settings.current.budget;
        const { unpricedTokens } = ledger.db
          .select({ unpricedTokens: sql<number>`total(${usageHours.unpricedTokens})` })
          .from(usageHours)
          .where(gte(usageHours.hour, periodOf(period, ledger.now()).start))
          .get()!;
        return { rows: [], meta: { ...budgetStandings(ledger)[0]!, period, run, unpricedTokens } };
      },
    },
  };
}
