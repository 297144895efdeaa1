<script setup lang="ts">
import type { Component } from 'vue';
import { vTip } from './overlays/tip.ts';
import { formatCount } from './words.ts';

/** A null count is unknown. Its button covers the whole tile, apart from any buttons in the slots. */
defineProps<{ label: string; icon: Component; count: number | null; tip?: string }>();
defineEmits<{ open: [] }>();
</script>

<template>
  <div class="card tile">
    <div class="top">
      <button v-tip="tip" type="button" class="open" @click="$emit('open')">
        <span class="row muted"
          ><component :is="icon" /><span class="truncate">{{ label }}</span></span
        >
        <span v-if="count === null" class="count muted">Unknown</span>
        <span v-else class="count numeric" :class="{ muted: count === 0 }">{{ formatCount(count) }}</span>
      </button>
      <slot name="beside" />
    </div>
    <slot />
  </div>
</template>

<style scoped>
.tile {
  position: relative;
  display: grid;
  grid-template-columns: 100%;
  align-content: space-between;
  gap: 2px;
  min-width: 0;
  padding: 10px 12px 8px;
}
.tile:has(.open:hover) {
  border-color: var(--line-strong);
  background: var(--hover);
}
.top {
  display: flex;
  align-items: end;
  gap: 16px;
}
.open {
  display: grid;
  flex: none;
  gap: 2px;
  max-width: 100%;
  outline: none;
}
.open::after {
  content: '';
  position: absolute;
  inset: 0;
  border-radius: var(--radius-large);
}
.open:focus-visible::after {
  outline: 2px solid var(--blue);
}
.open .row {
  gap: 6px;
}
.count {
  font-size: 24px;
  font-weight: 600;
  letter-spacing: -0.02em;
  line-height: 31px;
}
.count:not(.numeric) {
  font-size: 14px;
}
</style>
