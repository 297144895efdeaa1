import { defineStore } from 'pinia';
import { computed, watch } from 'vue';
import { FACETS, type ItemFilter } from '#contract/facets.ts';
import { remembered } from '../ui/remembered.ts';
import { storedFilter } from './filter/stored-filter.ts';
import { useLiveView } from './live-view.ts';
import { useNavigation } from './navigation.ts';
import { useOverview } from './overview.ts';

/** The same text for any two filters that mean the same. */
export function filterKey(filter: ItemFilter): string {
  const chosen = FACETS.flatMap((facet) =>
    filter[facet]?.length ? [[facet, filter[facet].toSorted()]] : [],
  );
  return JSON.stringify({
    text: filter.text?.trim() || undefined,
    ...Object.fromEntries(chosen),
    allLabels: (filter.allLabels && Boolean(filter.label?.length)) || undefined,
  });
}

/** What Projects lists. Tiles, cards and pinned filters all set it, and it outlives a restart. */
export const useItemFilter = defineStore('item-filter', () => {
  const { filter, replace, change, toggle } = storedFilter<ItemFilter>('projects.filter');
  const listsAll = remembered<boolean>('projects.lists-all', false);
  /** The saved filter that this one started from, or 0. */
  const origin = remembered<number>('projects.origin', 0);
  const savedView = useLiveView('filters', () => ({}));

  const key = computed(() => filterKey(filter.value));
  const narrows = computed(() => key.value !== '{}');
  const listing = computed(() => narrows.value || listsAll.value);
  const saved = computed(() => savedView.data.value?.rows ?? []);

  function clear(): void {
    replace({});
    origin.value = 0;
  }

  function showCards(): void {
    clear();
    listsAll.value = false;
  }

  // A filter would hide the card of a repository that has just been added.
  const overview = useOverview();
  watch(
    () => overview.summary?.repos,
    (now = 0, before = Infinity) => now > before && showCards(),
  );

  /** Opens Projects on exactly these items. */
  function show(next: ItemFilter, savedId: number = 0): void {
    replace(next);
    origin.value = savedId;
    listsAll.value ||= !narrows.value;
    useNavigation().go('projects');
  }

  return { filter, key, narrows, listing, listsAll, origin, saved, change, toggle, clear, showCards, show };
});
