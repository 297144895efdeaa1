<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { FACETS } from '#contract/facets.ts';
import type { ListTotals } from '#contract/projects.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useOverview } from '../../shell/overview.ts';
import UiButton from '../../ui/UiButton.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { FACET_NAMES, valueName } from '../../shell/filter/facet-names.ts';
import { currentSaved, saveFilter } from './saved-filters.ts';

const { totals } = defineProps<{ totals?: ListTotals }>();
const itemFilter = useItemFilter();
const overview = useOverview();

const choices = computed(() =>
  FACETS.flatMap((facet) =>
    (itemFilter.filter[facet] ?? []).map((value) => ({
      facet,
      value,
      words: `${FACET_NAMES[facet].title}: ${valueName(facet, value)}`,
    })),
  ),
);
const words = computed(() => {
  if (!totals) return '';
  const { matching, open } = totals;
  const unread = overview.repos.filter(({ syncedAt }) => !syncedAt).length;
  return [
    itemFilter.narrows
      ? `Showing ${formatCount(matching)} of ${counted(open, 'open item')}`
      : counted(open, 'open item'),
    ...(matching < open ? [`${formatCount(open - matching)} hidden`] : []),
    ...(unread > 0 ? [`${counted(unread, 'repository', 'repositories')} not read yet`] : []),
  ].join(' · ');
});
</script>

<template>
  <div class="row summary small">
    <strong v-if="currentSaved()">{{ currentSaved()!.name }}</strong>
    <span role="status" class="muted numeric">{{ words }}</span>
    <button
      v-for="choice in choices"
      :key="choice.words"
      type="button"
      class="row choice"
      :aria-label="`Remove ${choice.words}`"
      @click="itemFilter.toggle(choice.facet, choice.value)"
    >
      <span class="truncate">{{ choice.words }}</span><X />
    </button>
    <span v-if="itemFilter.narrows" class="row end">
      <UiButton v-if="!currentSaved()" kind="quiet" small :action="saveFilter">Save filter</UiButton>
      <UiButton kind="quiet" small :action="itemFilter.clear">Clear filter</UiButton>
    </span>
  </div>
</template>

<style scoped>
.summary {
  flex: none;
  flex-wrap: wrap;
  gap: 4px 8px;
  min-height: 26px;
  padding: 0 14px 2px var(--gutter);
}
.choice {
  gap: 4px;
  max-width: 320px;
  height: 24px;
  padding: 0 6px 0 10px;
  border-radius: 12px;
  background: var(--chosen);
}
.choice svg {
  width: 12px;
}
.end {
  gap: 0;
  margin-left: auto;
}
</style>
