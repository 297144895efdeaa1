import { and, eq } from 'drizzle-orm';
import { OPEN_BANDS } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItemByRef, findRepo } from '../ledger/lookup.ts';
import { audit } from '../store/tables/audit.ts';
import { intents } from '../store/tables/intents.ts';
import { comments, items, standings, ticks } from '../store/tables/items.ts';
import type { ViewSources } from '../views/subject.ts';
import { itemDetail, itemPage } from './item-rows.ts';

export function itemViews(ledger: Ledger): Pick<ViewSources, 'items' | 'item'> {
  return {
    items: {
      tables: [items, standings],
      read({ band, repo, ...window }) {
        const filter = and(
          band && eq(standings.rank, OPEN_BANDS.indexOf(band)),
          repo === undefined ? undefined : eq(standings.repoId, findRepo(ledger, repo)?.id ?? 0),
        );
        const { rows, total } = itemPage(ledger, filter, window);
        return { rows, meta: { total } };
      },
    },
    item: {
      tables: [items, standings, comments, ticks, audit, intents],
      read({ item: ref }) {
        const item = findItemByRef(ledger, ref);
        return { rows: [], meta: item ? itemDetail(ledger, item) : null };
      },
    },
  };
}
