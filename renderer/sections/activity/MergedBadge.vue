<script setup lang="ts">
import { GitMerge } from '@lucide/vue';

defineProps<{ text: string }>();
</script>

<template>
  <span popover="manual" class="badge small" aria-hidden="true"><GitMerge />{{ text }}</span>
</template>

<style scoped>
.badge:popover-open {
  inset: 0 auto auto 0;
  display: flex;
  align-items: center;
  gap: 5px;
  margin: 0;
  padding: 3px 11px 3px 8px;
  border: 1px solid var(--green);
  border-radius: 13px;
  background: var(--green-wash);
  color: var(--green);
  font-weight: 600;
  white-space: nowrap;
  box-shadow: 0 0 18px color-mix(in oklab, var(--green) 45%, transparent);
  opacity: 0;
  pointer-events: none;
}
</style>
