<script setup lang="ts">
import { computed } from 'vue';
import type { ReviewRow } from '#contract/review.ts';
import { counted } from '../../ui/words.ts';

const { row } = defineProps<{ row: ReviewRow }>();
const marks = computed(() =>
  [
    row.alerts > 0 && counted(row.alerts, 'alert'),
    ...Object.entries(row.findings).map(([priority, count]) => count > 0 && `${count} ${priority}`),
    row.rounds > 0 && `round ${row.rounds}`,
    row.isVersionBump && 'version bump',
  ].filter((mark) => mark !== false),
);
</script>

<template>
  <span v-for="mark in marks" :key="mark" class="tag">{{ mark }}</span>
</template>

<style scoped>
.tag {
  flex: none;
  white-space: nowrap;
}
</style>
