import { defineStore } from 'pinia';
import { computed } from 'vue';
import { ACTIVITY_FACETS, SORTS, type ActivityFilter, type Sort } from '#contract/activity-filter.ts';
import { storedFilter } from '../../shell/filter/stored-filter.ts';
import { remembered } from '../../ui/remembered.ts';
import type { Movement } from './motion.ts';

/** What Activity lists and how. All of it outlives a restart. */
export const useActivityChoices = defineStore('activity', () => {
  const stored = storedFilter<ActivityFilter>('activity.filter');
  const { filter } = stored;
  const sort = remembered<Sort>('activity.sort', 'needs-you');
  const reversed = remembered<boolean>('activity.reversed', false);
  const grouped = remembered<boolean>('activity.grouped', false);
  const folded = remembered<string[]>('activity.folded', []);
  const movement = remembered<Movement>('activity.movement', 'wash');
  const celebrates = remembered<boolean>('activity.celebrates', true);
  if (!SORTS.includes(sort.value)) sort.value = 'needs-you';

  const narrows = computed(
    () => Boolean(filter.value.text?.trim()) || ACTIVITY_FACETS.some((facet) => filter.value[facet]?.length),
  );
  const params = computed(() => ({
    filter: filter.value,
    sort: sort.value,
    reversed: reversed.value,
    grouped: grouped.value,
    // A copy, since a reactive array cannot be sent to the engine.
    folded: [...folded.value],
  }));

  return { ...stored, sort, reversed, grouped, folded, movement, celebrates, narrows, params };
});
