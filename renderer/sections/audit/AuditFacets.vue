<script setup lang="ts">
import { computed } from 'vue';
import { ACTORS } from '../../shell/actors.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import UiField from '../../ui/UiField.vue';
import { RANGES } from './ranges.ts';

const navigation = useNavigation();
const overview = useOverview();

const facets = computed(() => [
  {
    key: 'actor',
    label: 'Who',
    options: Object.entries(ACTORS).map(([value, { name }]) => ({ value, label: name })),
  },
  {
    key: 'repo',
    label: 'Repository',
    // An entry's menu can name one that has been removed.
    options: [...new Set([...overview.repos.map(({ name }) => name), navigation.query.repo ?? []].flat())],
  },
  { key: 'hours', label: 'Within', options: RANGES },
]);
</script>

<template>
  <div class="stack facets">
    <UiField
      v-for="{ key, label, options } in facets"
      :key="key"
      :label="label"
      :options="[{ value: '', label: 'Any' }, ...options]"
      :model-value="navigation.query[key] ?? ''"
      @update:model-value="navigation.refine({ [key]: $event })"
    />
    <UiField
      label="On or before"
      type="date"
      max="9999-12-31"
      :model-value="navigation.query.until ?? ''"
      @update:model-value="navigation.refine({ until: $event })"
    />
  </div>
</template>

<style scoped>
.facets {
  gap: 10px;
  width: 240px;
  padding: 8px;
}
</style>
