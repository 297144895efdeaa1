<script setup lang="ts">
import OutsiderTick from './OutsiderTick.vue';
import type { Ticks } from './ticks.ts';

const { ticks } = defineProps<{ item: string; ticks: Ticks }>();

function tick(key: string, on: boolean): void {
  ticks.ticked[on ? 'add' : 'delete'](key);
}
</script>

<template>
  <ul class="stack parts" aria-label="Outsiders' comments and images">
    <OutsiderTick
      v-for="part in ticks.parts.value"
      :key="part.key"
      :item="item"
      :part="part"
      :model-value="ticks.ticked.has(part.key)"
      @update:model-value="tick(part.key, $event)"
    />
  </ul>
</template>

<style scoped>
.parts {
  flex: none;
  gap: 8px;
}
</style>
