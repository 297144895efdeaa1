<script setup lang="ts" generic="Value extends string">
import { formatCount } from './words.ts';

defineProps<{ label: string; options: { value: Value; label: string; count?: number }[] }>();
const chosen = defineModel<Value>({ required: true });
</script>

<template>
  <div class="chips" role="group" :aria-label="label">
    <button
      v-for="option in options"
      :key="option.value"
      type="button"
      :aria-pressed="option.value === chosen"
      @click="chosen = option.value"
    >
      {{ option.label }}
      <span v-if="option.count !== undefined" class="muted numeric">{{ formatCount(option.count) }}</span>
    </button>
  </div>
</template>

<style scoped>
.chips {
  display: flex;

  gap: 6px;
}
button {
  height: 26px;
  padding: 0 10px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  color: var(--soft);
  font-size: var(--small);
  font-weight: 500;
  white-space: nowrap;
}
button:hover {
  background: var(--hover);
}
button[aria-pressed='true'] {
  border-color: var(--track);
  background: var(--chosen);
  color: var(--text);
}
span {
  margin-left: 3px;
}
</style>
