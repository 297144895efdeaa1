<script setup lang="ts" generic="Value">
import { computed } from 'vue';
import UiField from '../../ui/UiField.vue';

const { choices } = defineProps<{ label: string; choices: [Value, string][] }>();
/** Undefined follows the general settings. */
const chosen = defineModel<Value | undefined>({ required: true });
const all = computed((): [Value | undefined, string][] => {
  const isListed = chosen.value === undefined || choices.some(([value]) => value === chosen.value);
  const written: [Value | undefined, string][] = isListed ? [] : [[chosen.value, String(chosen.value)]];
  return [[undefined, 'As in general'], ...choices, ...written];
});
</script>

<template>
  <UiField
    :label="label"
    :options="all.map(([, name]) => name)"
    :model-value="all.find(([value]) => value === chosen)![1]"
    @update:model-value="chosen = all.find(([, name]) => name === $event)![0]"
  />
</template>
