<script setup lang="ts">
import { formatMoment } from '../ui/words.ts';
import { useLiveView } from './live-view.ts';

/** Follows a queued run's reason with the time at which its wait ends, if that is known. */
const { run } = defineProps<{ run: string }>();
const { data } = useLiveView('waitEnd', () => ({ run }));
</script>

<template>
  <span v-if="data?.meta.until">{{ ` Until ${formatMoment(data.meta.until)}.` }}</span>
</template>
