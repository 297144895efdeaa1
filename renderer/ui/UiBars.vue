<script lang="ts">
import type { Tone } from './command.ts';

export interface Bar {
  label: string;
  count: number;
  tone?: Tone;
  open: () => void;
}
</script>

<script setup lang="ts">
import { computed } from 'vue';
import { vTip } from './overlays/tip.ts';
import { formatCount } from './words.ts';

/** `wordy` gives long labels the room, and their bars what is left. */
const { bars } = defineProps<{ title: string; bars: Bar[]; whenEmpty: string; wordy?: boolean }>();
const most = computed(() => Math.max(0, ...bars.map(({ count }) => count)));
</script>

<template>
  <div class="card chart" role="group" :aria-label="title">
    <h2 class="truncate">{{ title }}</h2>
    <div v-if="most > 0" class="bars small" :class="{ wordy }">
      <button
        v-for="{ label, count, tone, open } in bars"
        :key="label"
        v-tip="wordy ? label : null"
        type="button"
        class="inset-focus"
        :class="[`tone-${tone ?? 'neutral'}`, { muted: count === 0 }]"
        @click="open"
      >
        <span class="truncate">{{ label }}</span>
        <span class="track"><span v-if="count > 0" :style="{ width: `${(count / most) * 100}%` }" /></span>
        <span class="numeric">{{ formatCount(count) }}</span>
      </button>
    </div>
    <p v-else class="muted small">{{ whenEmpty }}</p>
  </div>
</template>

<style scoped>
.chart {
  min-width: 0;
  padding: 9px 6px 6px;
}
h2,
p {
  padding: 0 6px 3px;
}
.bars {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr) max-content;
  column-gap: 10px;
}
.wordy {
  grid-template-columns: minmax(0, max-content) minmax(12px, 1fr) max-content;
}
button {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  align-items: center;
  height: 24px;
  padding: 0 6px;
  border-radius: 4px;
}
button:hover {
  background: var(--hover);
}
.track span {
  display: block;
  min-width: 3px;
  height: 7px;
  border-radius: 2px;
  background: var(--tone);
}
.tone-neutral .track span {
  background: color-mix(in srgb, var(--track), var(--muted) 40%);
}
.tone-attention .track span {
  background: var(--amber-fill);
}
.numeric {
  text-align: end;
}
</style>
