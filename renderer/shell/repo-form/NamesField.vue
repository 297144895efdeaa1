<script setup lang="ts">
import { ref } from 'vue';
import UiField from '../../ui/UiField.vue';

defineProps<{ label: string; hint: string }>();
/** An empty field is no list at all, so it follows the general settings. */
const names = defineModel<string[] | undefined>({ required: true });
const typed = ref(names.value?.join(', ') ?? '');

function change(text: string): void {
  typed.value = text;
  // A comma between braces is part of a path's pattern.
  const parts = text.split(/,(?![^{]*\})/).map((name) => name.trim());
  names.value = parts.some(Boolean) ? parts.filter(Boolean) : undefined;
}
</script>

<template>
  <UiField :model-value="typed" :label="label" :hint="hint" @update:model-value="change" />
</template>
