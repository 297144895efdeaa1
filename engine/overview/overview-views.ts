import type { Ledger } from '../ledger/ledger.ts';
import { standings } from '../store/tables/items.ts';
import { coverage, pileSamples } from '../store/tables/overview.ts';
import type { ViewSources } from '../views/subject.ts';
import { coverageOf } from './coverage.ts';
import { chosenRepos, totalsOf } from './totals.ts';
import { trendsOf } from './trends.ts';

export function overviewViews(ledger: Ledger): Pick<ViewSources, 'overview' | 'trends'> {
  const idsOf = (repo?: string): number[] => chosenRepos(ledger, repo).map(({ id }) => id);
  return {
    overview: {
      tables: [standings, coverage],
      read({ repo }) {
        const ids = idsOf(repo);
        return { rows: [], meta: { ...totalsOf(ledger, ids), coverage: coverageOf(ledger, ids) } };
      },
    },
    trends: {
      tables: [pileSamples],
      read: ({ repo, span, until }) => ({
        rows: [],
        meta: trendsOf(ledger, idsOf(repo), span, until ?? ledger.now()),
      }),
    },
  };
}
