import { sql, type Table } from 'drizzle-orm';
import { memoize } from 'es-toolkit';
import { setSetting } from '../config/settings-file.ts';
import type { CostSummary, ModelRow, Range, RankWindow } from '../contract/cost.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoNamed } from '../ledger/lookup.ts';
import { favouriteModel, modelRanks } from '../ledger/model-ranks.ts';
import { items } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';
import { usageHours } from '../store/tables/usage.ts';
import { paced, type Paced } from '../views/paced.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { breakdownOf } from './breakdown.ts';
import { rangeStart, type Scope } from './ranges.ts';
import { countLanded, glanceOf, summaryOf } from './summary.ts';

/** Every request to a model changes these views, so they follow at a walk. */
const FOLLOW_MS = 2000;
/** Ranges and rates move with the clock, also while nothing is used. */
const DRIFT_MS = 5 * 60_000;

export interface CostSubject {
  calls: HandlersOf<'cost'>;
  views: Pick<ViewSources, 'cost' | 'costGlance' | 'costBreakdown' | 'modelRanks'>;
}

export function costSubject(ledger: Ledger): CostSubject {
  const { db, store, settings } = ledger;
  const landed = memoize((repoId: number | null) => countLanded(ledger, repoId));
  store.watch([items], () => landed.cache.clear());

  const idOf = (repo?: string): number | null => (repo === undefined ? null : repoNamed(ledger, repo).id);
  const scopeOf = ({ range, repo }: { range: Range; repo?: string }): Scope => ({
    from: rangeStart(range, ledger.now()),
    repoId: idOf(repo),
  });
  const ranks = ({ window, repo }: { window: RankWindow; repo?: string }): ModelRow[] =>
    modelRanks(ledger, window, idOf(repo));

  function summary(asked: { range: Range; repo?: string }): CostSummary {
    const scope = scopeOf(asked);
    return summaryOf(ledger, asked.range, scope, landed(scope.repoId));
  }

  const following = (...tables: Table[]): Paced =>
    paced(store, tables, { followMs: FOLLOW_MS, driftMs: DRIFT_MS });

  return {
    calls: {
      'cost.summary': summary,
      'cost.breakdown': (asked) => breakdownOf(ledger, scopeOf(asked), asked),
      'cost.models': ranks,
      async 'cost.export'(asked) {
        const scope = scopeOf(asked);
        const { exportUsage } = await import('./export.ts');
        return exportUsage(ledger, scope, asked.path);
      },
      'cost.prices': () => ({
        overrides: settings.current.prices,
        unpriced: db
          .values<[string]>(
            sql`select model from usage_hours where unpriced_tokens > 0 group by 1 order by sum(unpriced_tokens) desc`,
          )
          .flat(),
      }),
      'cost.setPrice': ({ model, price }) =>
        settings.edit((file) => setSetting(file, ['prices', model], price)),
      'cost.route': ({ on }) =>
        settings.edit((file) => setSetting(file, ['governor', 'route_to_best_model'], on)),
    },
    views: {
      cost: { ...following(usageHours, runs, items), read: (asked) => ({ rows: [], meta: summary(asked) }) },
      costGlance: {
        ...following(usageHours, runs),
        read: (asked) => ({ rows: [], meta: glanceOf(ledger, scopeOf(asked)) }),
      },
      costBreakdown: {
        ...following(usageHours, runs),
        read(asked) {
          const { rows, total } = breakdownOf(ledger, scopeOf(asked), asked);
          return { rows, meta: { total } };
        },
      },
      modelRanks: {
        ...following(runs, items),
        read: (asked) => ({
          rows: ranks(asked),
          meta: { isOn: settings.current.governor.route_to_best_model, favourite: favouriteModel(ledger) },
        }),
      },
    },
  };
}
