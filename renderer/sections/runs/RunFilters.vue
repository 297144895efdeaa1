<script setup lang="ts">
import { computed } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import UiPopover from '../../ui/UiPopover.vue';
import { MAX_TEXT } from './run-filter.ts';
import RunFacets from './RunFacets.vue';

const navigation = useNavigation();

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
  <div class="row search">
    <input
      v-model="text"
      class="text-box grow"
      aria-label="Search runs"
      placeholder="Words, #12 or an id"
      :maxlength="MAX_TEXT"
      spellcheck="false"
      @keydown.esc="clearText"
    />
    <UiPopover label="Filter" :count="facetCount"><RunFacets /></UiPopover>
  </div>
</template>

<style scoped>
.search {
  flex: 3 0 150px;
  gap: 6px;
  max-width: 340px;
  margin-right: 8px;
}
input {
  width: 0;
}
</style>
