<script setup lang="ts">
import type { Look } from './command.ts';

defineProps<{ look: Look }>();
</script>

<template>
  <span class="pill" :class="`tone-${look.tone}`"><component :is="look.icon" />{{ look.label }}</span>
</template>

<style scoped>
.pill {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 5px;
  height: 22px;
  padding: 0 10px 0 8px;
  border-radius: 11px;
  background: var(--wash);
  color: var(--tone);
  font-size: 11px;
  font-weight: 530;
  white-space: nowrap;
}
.pill svg {
  width: 12px;
  height: 12px;
  stroke-width: 2.1;
}
</style>
