<script setup lang="ts">
import { ArrowDownWideNarrow, ArrowUpNarrowWide, Check, FunnelX, Rows3 } from '@lucide/vue';
import { isEqual } from 'es-toolkit';
import { computed } from 'vue';
import { SORTS, type ActivityFacet, type ActivityFilter, type Sort } from '#contract/activity-filter.ts';
import FilterBox from '../../shell/filter/FilterBox.vue';
import { useOverview } from '../../shell/overview.ts';
import { openMenu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiPopover from '../../ui/UiPopover.vue';
import { useActivityChoices } from './choices.ts';
import FacetOptions from './FacetOptions.vue';

const QUICK: Record<string, Required<Pick<ActivityFilter, 'band' | 'mark'>>> = {
  all: { band: [], mark: [] },
  'needs-you': { band: ['needs-you'], mark: [] },
  attention: { band: [], mark: ['attention'] },
  held: { band: ['held'], mark: [] },
};
const SHEETS: { label: string; facets: ActivityFacet[] }[] = [
  { label: 'Filter', facets: ['band', 'mark', 'age', 'kind', 'author', 'repo'] },
  { label: 'Labels', facets: ['label'] },
];
const SORT_NAMES: Record<Sort, string> = {
  'needs-you': 'Needs you first',
  furthest: 'Furthest along',
  waiting: 'Longest waiting',
  newest: 'Newest',
  number: 'By number',
};

const { attention } = defineProps<{ attention?: number }>();
const choices = useActivityChoices();
const overview = useOverview();

const chips = computed(() => [
  { value: 'all', label: 'All' },
  { value: 'needs-you', label: 'Needs you', count: overview.summary?.items['needs-you'] },
  { value: 'attention', label: 'Attention', count: attention },
  { value: 'held', label: 'On hold', count: overview.summary?.items.held },
]);
const quick = computed({
  get() {
    const { band = [], mark = [] } = choices.filter;
    return Object.keys(QUICK).find((name) => isEqual(QUICK[name], { band, mark })) ?? '';
  },
  set: (name) => choices.change(QUICK[name]!),
});

function chosenIn(facets: ActivityFacet[]): number {
  return facets.reduce((sum, facet) => sum + (choices.filter[facet]?.length ?? 0), 0);
}

function chooseSort(event: MouseEvent): void {
  const sorts = SORTS.map((sort) => ({
    label: SORT_NAMES[sort],
    icon: sort === choices.sort ? Check : undefined,
    run: () => choices.$patch({ sort, reversed: false }),
  }));
  const reverse = {
    label: 'Reversed',
    icon: choices.reversed ? Check : undefined,
    run: () => (choices.reversed = !choices.reversed),
  };
  openMenu(event, { label: 'Sort', commands: [...sorts, reverse] });
}
</script>

<template>
  <div class="row grow toolbar">
    <UiChips v-model="quick" label="Show" :options="chips" />
    <FilterBox
      class="search"
      label="Search Activity"
      placeholder="Title, label or #12"
      :model-value="choices.filter.text ?? ''"
      @update:model-value="choices.change({ text: $event })"
    />
    <UiPopover v-for="{ label, facets } in SHEETS" :key="label" :label="label" :count="chosenIn(facets)">
      <div :class="{ columns: facets.length > 1 }">
        <FacetOptions v-for="facet in facets" :key="facet" :facet="facet" />
      </div>
    </UiPopover>
    <UiButton
      v-if="choices.narrows"
      kind="quiet"
      :icon="FunnelX"
      label="Clear filter"
      :action="() => choices.replace({})"
    />
    <UiButton
      class="sort"
      kind="quiet"
      :icon="choices.reversed ? ArrowUpNarrowWide : ArrowDownWideNarrow"
      :label="`Sort: ${SORT_NAMES[choices.sort]}${choices.reversed ? ', reversed' : ''}`"
      aria-haspopup="menu"
      :action="chooseSort"
      ><span class="word">{{ SORT_NAMES[choices.sort] }}</span></UiButton
    >
    <UiButton
      :kind="choices.grouped ? 'plain' : 'quiet'"
      :icon="Rows3"
      label="Group by repository"
      :aria-pressed="choices.grouped"
      :action="() => (choices.grouped = !choices.grouped)"
      ><span class="word">Group</span></UiButton
    >
  </div>
</template>

<style scoped>
.toolbar {
  gap: 6px;
}
.toolbar .search {
  flex: 1 0 90px;
  max-width: 260px;
}
.sort {
  margin-left: auto;
}
.columns {
  display: grid;
  grid-template-columns: repeat(3, 200px);
  gap: 6px;
}
@container page (width < 720px) {
  /* Filter has it too. */
  .chips :deep(button:last-child:not([aria-pressed='true'])) {
    display: none;
  }
}
@container page (width < 900px) {
  .word {
    display: none;
  }
  .toolbar > .button {
    width: 28px;
    padding: 0;
  }
}
</style>
