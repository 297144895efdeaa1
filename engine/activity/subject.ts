import { and, inArray } from 'drizzle-orm';
import type { activityViews as contract } from '../contract/activity.ts';
import { itemRows } from '../ledger/item-rows.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { items, standings } from '../store/tables/items.ts';
import type { ViewSources } from '../views/subject.ts';
import { passing } from './conditions.ts';
import { facetCounts } from './facets.ts';
import { createListReader, LIST_TABLES, TICK_MS } from './list.ts';
import { readMerges } from './merges.ts';
import { among } from './rows.ts';

export function activityViews(
  ledger: Ledger,
  trains: ViewSources['trains'],
): Pick<ViewSources, keyof typeof contract> {
  return {
    activity: {
      tables: [...LIST_TABLES, ...trains.tables],
      onChange(listener) {
        const timer = setInterval(listener, TICK_MS).unref();
        const stopListening = trains.onChange?.(listener, {});
        return () => {
          clearInterval(timer);
          stopListening?.();
        };
      },
      read: createListReader(ledger, () => trains.read({}).rows),
    },
    activityFacet: {
      tables: LIST_TABLES,
      read: ({ filter, facet }) => ({ rows: facetCounts(ledger, filter, facet), meta: null }),
    },
    activityChosen: {
      tables: LIST_TABLES,
      read: ({ filter, ids }) => ({
        rows:
          ids.length > 0
            ? itemRows(ledger, and(inArray(items.id, among(ids)), passing(ledger, filter)), [])
            : [],
        meta: null,
      }),
    },
    merges: { tables: [standings], read: ({ dayStart }) => readMerges(ledger, dayStart) },
  };
}
