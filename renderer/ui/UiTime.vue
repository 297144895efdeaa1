<script setup lang="ts">
import prettyMs from 'pretty-ms';
import { computed } from 'vue';
import { vTip } from './overlays/tip.ts';
import { usePresence } from './presence.ts';

const { at, ago } = defineProps<{ at: number; ago?: boolean }>();
const presence = usePresence();

const text = computed(() => {
  const age = presence.now - at;
  if (age < 60_000) return ago ? 'just now' : 'now';
  return prettyMs(age, { compact: true }) + (ago ? ' ago' : '');
});
</script>

<template>
  <time v-tip="() => new Date(at).toLocaleString()" :datetime="new Date(at).toISOString()">{{ text }}</time>
</template>
