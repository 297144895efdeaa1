import type { projectViews as contract } from '../contract/projects.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepo } from '../ledger/lookup.ts';
import { items, links, standings } from '../store/tables/items.ts';
import { savedFilters } from '../store/tables/overview.ts';
import { repos } from '../store/tables/repos.ts';
import type { ViewSources } from '../views/subject.ts';
import { countOpen, facetCounts, projectCounts } from './counts.ts';
import { itemList } from './item-list.ts';
import { savedFilterRows } from './saved-filters.ts';
import { tiesOf } from './ties.ts';

export function projectViews(ledger: Ledger): Pick<ViewSources, keyof typeof contract> {
  const counted = [items, standings];
  return {
    'open-items': { tables: [standings], read: () => ({ rows: countOpen(ledger), meta: null }) },
    projects: { tables: counted, read: () => ({ rows: projectCounts(ledger), meta: null }) },
    filtered: { tables: [...counted, links], read: (params) => itemList(ledger, params) },
    facet: {
      tables: counted,
      read: ({ filter, facet }) => ({ rows: facetCounts(ledger, filter, facet), meta: null }),
    },
    filters: {
      tables: [...counted, savedFilters],
      read: () => ({ rows: savedFilterRows(ledger), meta: null }),
    },
    ties: { tables: [items, links], read: ({ item }) => ({ rows: [], meta: tiesOf(ledger, item) }) },
    labels: {
      tables: [repos],
      read: ({ repo }) => ({ rows: [], meta: findRepo(ledger, repo)?.labels ?? [] }),
    },
  };
}
