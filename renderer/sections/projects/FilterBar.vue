<script setup lang="ts">
import { Bookmark } from '@lucide/vue';
import { computed } from 'vue';
import type { Facet } from '#contract/facets.ts';
import FilterBox from '../../shell/filter/FilterBox.vue';
import { useItemFilter } from '../../shell/item-filter.ts';
import { openMenu } from '../../ui/overlays/menu.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiPopover from '../../ui/UiPopover.vue';
import FacetOptions from './FacetOptions.vue';
import { savedFiltersMenu } from './saved-filters.ts';

const SHEETS: { label: string; facets: Facet[] }[] = [
  { label: 'Labels', facets: ['label'] },
  { label: 'Type', facets: ['kind'] },
  { label: 'State', facets: ['band', 'outside', 'pile', 'claim'] },
  { label: 'Signals', facets: ['signal'] },
  { label: 'Author', facets: ['author'] },
  { label: 'Repository', facets: ['repo'] },
];
const LABEL_MODES = [
  { value: 'any', label: 'Any of them' },
  { value: 'all', label: 'All of them' },
];

const itemFilter = useItemFilter();
const text = computed({
  get: () => itemFilter.filter.text ?? '',
  set: (text) => itemFilter.change({ text }),
});

function chosenIn(facets: Facet[]): number {
  return facets.reduce((sum, facet) => sum + (itemFilter.filter[facet]?.length ?? 0), 0);
}
</script>

<template>
  <div class="row bar">
    <FilterBox v-model="text" label="Filter items" placeholder='Filter: words, "a phrase", -without, #12' />
    <UiPopover v-for="{ label, facets } in SHEETS" :key="label" :label="label" :count="chosenIn(facets)">
      <UiChips
        v-if="facets.includes('label')"
        class="modes"
        label="An item needs"
        :options="LABEL_MODES"
        :model-value="itemFilter.filter.allLabels ? 'all' : 'any'"
        @update:model-value="itemFilter.change({ allLabels: $event === 'all' })"
      />
      <div :class="{ pairs: facets.length > 1 }">
        <FacetOptions v-for="facet in facets" :key="facet" :facet="facet" />
      </div>
    </UiPopover>
    <UiButton
      kind="quiet"
      :icon="Bookmark"
      aria-haspopup="menu"
      :action="(event) => openMenu(event, savedFiltersMenu())"
      >Saved</UiButton
    >
  </div>
</template>

<style scoped>
.bar {
  flex: none;
  gap: 5px;
  flex-wrap: wrap;
  padding: 2px 14px 8px var(--gutter);
}
.modes {
  padding: 4px;
}
.pairs {
  display: grid;
  grid-template-columns: auto auto;
  gap: 6px;
}
@container page (width < 760px) {
  .bar :deep(.opener) {
    padding: 0 8px;
  }
  .bar :deep(.opener svg) {
    display: none;
  }
}
</style>
