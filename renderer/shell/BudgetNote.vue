<script setup lang="ts">
import { computed } from 'vue';
import { formatLimit } from './governor-words.ts';
import { useOverview } from './overview.ts';
import { formatSpan } from './pulse-words.ts';

const overview = useOverview();
const text = computed(() => {
  if (!overview.spend) return '';
  const { limit, period, run } = overview.spend;
  const whole = formatLimit(limit)
    ? `Agents stop at ${formatLimit(limit)} a ${period}`
    : `No budget limits a ${period}'s work`;
  const perRun = [formatLimit(run), formatSpan(run.time)].filter(Boolean).join(', or after ');
  return `${whole}. One run ends ${formatLimit(run) ? 'at' : 'after'} ${perRun}. You can change both in Governor.`;
});
</script>

<template>
  <p class="muted small">{{ text }}</p>
</template>
