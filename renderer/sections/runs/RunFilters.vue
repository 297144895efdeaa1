<script setup lang="ts">
import { computed } from 'vue';
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import UiChips from '../../ui/UiChips.vue';
import UiPopover from '../../ui/UiPopover.vue';
import { MAX_TEXT, STATES } from './run-filter.ts';
import RunFacets from './RunFacets.vue';

defineProps<{ state: string }>();
const navigation = useNavigation();
const overview = useOverview();

const chips = computed(() =>
  STATES.map((value) => {
    if (value === 'all') return { value, label: 'All', count: overview.counts.runs };
    if (value === 'live') return { value, label: 'Live', count: overview.counts.live };
    return { value, label: RUN_LOOKS[value].label, count: overview.summary!.runs[value] };
  }),
);
const text = computed({
  get: () => navigation.query.text ?? '',
  set: (text) => navigation.refine({ text }),
});
const facetCount = computed(
  () => ['repo', 'role', 'backend', 'hours'].filter((key) => navigation.query[key]).length,
);

function clearText(event: KeyboardEvent): void {
  if (!text.value) return;
  event.preventDefault();
  text.value = '';
}
</script>

<template>
  <UiChips
    label="Show"
    :options="chips"
    :model-value="state"
    @update:model-value="navigation.refine({ filter: $event })"
  />
  <div class="row narrow">
    <input
      v-model="text"
      class="text-box grow"
      aria-label="Search runs"
      placeholder="Search: words, #12 or an id"
      :maxlength="MAX_TEXT"
      spellcheck="false"
      @keydown.esc="clearText"
    />
    <UiPopover label="Filter" :count="facetCount"><RunFacets /></UiPopover>
  </div>
</template>

<style scoped>
.narrow {
  flex: 1 0 170px;
  gap: 6px;
  max-width: 380px;
}
input {
  width: 0;
}
</style>
