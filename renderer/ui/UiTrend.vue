<script setup lang="ts">
import { computed } from 'vue';
import { formatCount } from './words.ts';

const HEIGHT = 24;

/** A null point is unknown, and is left blank. */
const { points, period } = defineProps<{ points: (number | null)[]; period: string }>();

const known = computed(() => points.flatMap((value, x) => (value === null ? [] : [{ x, value }])));
const line = computed(() => {
  const values = known.value.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (value: number): number =>
    high === low ? HEIGHT / 2 : 2 + ((high - value) / (high - low)) * (HEIGHT - 5);
  return known.value.map(({ x, value }) => `${x},${y(value).toFixed(1)}`).join(' ');
});
const words = computed(
  () =>
    `From ${formatCount(known.value[0]!.value)} to ${formatCount(known.value.at(-1)!.value)} in the last ${period}`,
);
</script>

<template>
  <svg
    v-if="known.length > 1"
    class="trend"
    role="img"
    :aria-label="words"
    :viewBox="`0 0 ${points.length - 1} ${HEIGHT}`"
    preserveAspectRatio="none"
  >
    <title>{{ words }}</title>
    <polygon :points="`${known[0]!.x},${HEIGHT} ${line} ${known.at(-1)!.x},${HEIGHT}`" />
    <polyline :points="line" />
  </svg>
  <span v-else class="trend truncate muted">{{ points.length > 0 ? 'No trend yet' : '' }}</span>
</template>

<style scoped>
.trend {
  display: block;
  width: 100%;
  height: 24px;
  font-size: 11px;
  line-height: 24px;
}
polygon {
  fill: var(--blue-wash);
}
polyline {
  fill: none;
  stroke: var(--blue);
  stroke-linejoin: round;
  stroke-width: 1.5;
  vector-effect: non-scaling-stroke;
}
</style>
