import { computed, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import type { AuditEntry, AuditFilter, AuditMatches } from '#contract/audit.ts';
import { usePagedView } from '../../shell/live-view.ts';
import type { Page } from '../../ui/steady.ts';
import { currentFilter } from './audit-filter.ts';

/** No browser lays out a million rows, so the list grows by this many as its end comes near. */
const STRETCH = 1_000;

export interface Answer {
  page: Page<AuditEntry>;
  matches: AuditMatches;
  /** Names the filter that this answers. */
  filterKey: string;
  query: string;
}

export interface Entries {
  /** The last one stays until the next search has something to say, so that no key blanks the list. */
  answer: Ref<Answer | null>;
  problem: ComputedRef<string | null>;
  reach: (index: number) => void;
}

export function useEntries(): Entries {
  const { page, meta, filterKey, problem, reach } = usePagedView('audit', currentFilter);
  const answer = shallowRef<Answer | null>(null);

  watch([page, meta], ([page, matches]) => {
    if (!page || !matches || (matches.searched === 0 && !matches.problem)) return;
    const before = answer.value?.filterKey === filterKey.value ? answer.value.page.total : 0;
    const reached = Math.ceil((page.offset + STRETCH / 2) / STRETCH) * STRETCH;
    answer.value = {
      page: { ...page, total: Math.min(page.total, Math.max(before, reached)) },
      matches,
      filterKey: filterKey.value,
      query: (JSON.parse(filterKey.value) as AuditFilter).query ?? '',
    };
  });

  return { answer, problem: computed(() => problem.value ?? answer.value?.matches.problem ?? null), reach };
}
