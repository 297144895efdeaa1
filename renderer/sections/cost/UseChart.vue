<script setup lang="ts">
import { computed } from 'vue';
import type { CostSummary, Step } from '#contract/cost.ts';
import { formatTokens } from '../../shell/pulse-words.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import { formatAmount, formatDollars, type Measure } from './words.ts';

const MOST_LABELS = 8;
const FORMATS: Record<Step, Intl.DateTimeFormatOptions> = {
  hour: { timeStyle: 'short' },
  day: { month: 'short', day: 'numeric' },
  month: { month: 'short', year: 'numeric' },
};

const { bars, step, measure } = defineProps<{ bars: CostSummary['bars']; step: Step; measure: Measure }>();
const title = computed(() => `${measure === 'cost' ? 'Estimated cost' : 'Tokens'} by the ${step}`);
const most = computed(() => Math.max(...bars.map((bar) => bar[measure])));
const columns = computed(() => {
  const dates = new Intl.DateTimeFormat([], FORMATS[step]);
  const every = Math.ceil(bars.length / MOST_LABELS);
  return bars.map((bar, index) => ({
    start: bar.start,
    label: index % every === every >> 1 ? dates.format(bar.start) : '',
    words: `${dates.format(bar.start)}: ${formatAmount(bar, measure)}`,
    height: bar[measure] > 0 ? `max(2px, ${(bar[measure] / most.value) * 100}%)` : '0',
  }));
});
</script>

<template>
  <div class="card chart">
    <div class="row">
      <h2 class="grow">{{ title }}</h2>
      <span class="muted small numeric"
        >Highest: {{ measure === 'cost' ? formatDollars(most) : formatTokens(most) }}</span
      >
    </div>
    <ol :aria-label="title">
      <li v-for="{ start, label, words, height } in columns" :key="start" v-tip="words">
        <span class="bar" :style="{ height }" />
        <span class="label muted" aria-hidden="true">{{ label }}</span>
        <span class="unseen">{{ words }}</span>
      </li>
    </ol>
  </div>
</template>

<style scoped>
.chart {
  padding: 9px 12px 26px;
}
ol {
  display: flex;
  height: 130px;
  margin-top: 8px;
  border-bottom: 1px solid var(--line-strong);
}
li {
  position: relative;
  display: flex;
  flex: 1;
  align-items: end;
  justify-content: center;
  min-width: 0;
}
li:hover {
  background: var(--hover);
}
.bar {
  width: min(72%, 56px);
  border-radius: 2px 2px 0 0;
  background: var(--blue);
}
.label {
  position: absolute;
  top: calc(100% + 4px);
  font-size: 11px;
  white-space: nowrap;
}
</style>
