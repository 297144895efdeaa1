<script setup lang="ts">
import type { HistoryEntry } from '#contract/shared.ts';
import UiTime from '../../ui/UiTime.vue';
import { ACTORS } from '../actors.ts';

defineProps<{ entries: HistoryEntry[] }>();
</script>

<template>
  <ol v-if="entries.length > 0" aria-label="History">
    <li v-for="entry in entries" :key="entry.id">
      <span class="row muted actor"
        ><component :is="ACTORS[entry.actor].icon" />{{ ACTORS[entry.actor].name }}</span
      >
      <span class="wrap">{{ entry.text }}</span>
      <UiTime class="muted small" :at="entry.at" ago />
    </li>
  </ol>
  <p v-else class="muted">What you, Skep and its agents do here will be listed.</p>
</template>

<style scoped>
li {
  display: grid;
  grid-template-columns: 62px minmax(0, 1fr) auto;
  align-items: start;
  gap: 12px;
  padding: 5px 0;
}
.actor {
  gap: 6px;
}
.actor svg {
  width: 13px;
  height: 13px;
}
</style>
