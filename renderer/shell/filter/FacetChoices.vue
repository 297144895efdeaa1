<script setup lang="ts">
import { computed, ref } from 'vue';
import { formatCount } from '../../ui/words.ts';
import type { FacetNames } from './facet-names.ts';

const MOST = 50;

const { names, chosen, rows } = defineProps<{
  names: FacetNames;
  chosen: string[];
  /** Left out until they have been counted. */
  rows?: { id: string; count: number }[];
}>();
defineEmits<{ toggle: [value: string] }>();
const wanted = ref('');

const counts = computed(() => new Map(rows?.map(({ id, count }) => [id.toLowerCase(), count])));
/** Values keep their places while the sheet is open, however their counts move. */
const values = computed((earlier: string[] = []): string[] => {
  const all = [
    ...Object.keys(names.values ?? {}),
    ...earlier,
    ...chosen,
    ...(rows?.map(({ id }) => id) ?? []),
  ];
  return [...Map.groupBy(all, (value) => value.toLowerCase()).values()].map((same) => same[0]!);
});
const found = computed(() =>
  values.value.filter((value) => value.toLowerCase().includes(wanted.value.trim().toLowerCase())),
);
</script>

<template>
  <fieldset>
    <legend class="muted">{{ names.title }}</legend>
    <input
      v-if="values.length > 8"
      v-model="wanted"
      class="text-box"
      :aria-label="`Find a ${names.title.toLowerCase()}`"
      placeholder="Find"
    />
    <label v-for="value in found.slice(0, MOST)" :key="value" class="row">
      <input type="checkbox" :checked="chosen.includes(value)" @change="$emit('toggle', value)" />
      <span class="grow truncate">{{ names.values?.[value] ?? value }}</span>
      <span v-if="rows" class="muted small numeric">{{
        formatCount(counts.get(value.toLowerCase()) ?? 0)
      }}</span>
    </label>
    <p v-if="found.length > MOST" class="muted small">
      Type to find {{ formatCount(found.length - MOST) }} more.
    </p>
    <p v-else-if="rows && found.length === 0" class="muted small">None among these items.</p>
  </fieldset>
</template>

<style scoped>
fieldset {
  min-width: 200px;
  max-width: 330px;
  margin: 0;
  padding: 0;
  border: 0;
}
legend,
p {
  padding: 4px 8px;
  font-size: 11px;
}
.text-box {
  width: calc(100% - 8px);
  margin: 0 4px 4px;
}
label {
  height: 27px;
  padding: 0 8px;
  border-radius: 5px;
}
label:hover {
  background: var(--chosen);
}
label input {
  margin: 0;
  accent-color: var(--blue);
}
</style>
