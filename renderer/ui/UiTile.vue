<script setup lang="ts">
import type { Look } from './command.ts';
import { formatCount } from './words.ts';

defineProps<{ look: Look; count: number }>();
</script>

<template>
  <button type="button" class="card tile" :class="[`tone-${look.tone}`, { none: count === 0 }]">
    <span class="row muted"
      ><component :is="look.icon" /><span class="truncate">{{ look.label }}</span></span
    >
    <span class="count numeric">{{ formatCount(count) }}</span>
  </button>
</template>

<style scoped>
.tile {
  display: grid;
  gap: 4px;
  min-width: 0;
  padding: 12px 14px 10px;
}
.tile:hover {
  border-color: var(--line-strong);
  background: var(--hover);
}
.count {
  font-size: 24px;
  font-weight: 600;
  letter-spacing: -0.02em;
  line-height: 1.3;
}
svg,
.tone-attention .count {
  color: var(--tone);
}
.tile.none svg,
.tile.none .count {
  color: var(--muted);
}
</style>
