<script setup lang="ts">
import { Coins } from '@lucide/vue';
import { computed } from 'vue';
import { RANGES, type CostSummary, type Range } from '#contract/cost.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { formatTokens, UNKNOWN } from '../../shell/pulse-words.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTime from '../../ui/UiTime.vue';
import { counted } from '../../ui/words.ts';
import { editPrices } from './dialogs.ts';
import UseChart from './UseChart.vue';
import UseTable from './UseTable.vue';
import { formatAmount, formatDollars, RANGE_NAMES, type Measure } from './words.ts';

type Figure = [label: string, value: string, note: string];

const OPTIONS = RANGES.map((value) => ({ value, label: RANGE_NAMES[value] }));

const { measure, repo } = defineProps<{ measure: Measure; repo?: string }>();
const range = defineModel<Range>('range', { required: true });
const navigation = useNavigation();
const { data, problem } = useLiveView('cost', () => ({ range: range.value, repo }));
const summary = computed(() => data.value?.meta);

function costFigures({ allTime }: CostSummary): Figure[] {
  const since =
    allTime.since === null
      ? ''
      : `since ${new Date(allTime.since).toLocaleDateString([], { dateStyle: 'medium' })}`;
  const each = (cost: number | null): string =>
    cost === null ? UNKNOWN : formatDollars(cost) + (allTime.unpricedTokens > 0 ? '+' : '');
  return [
    ['All time', allTime.since === null ? UNKNOWN : formatAmount(allTime), since],
    ['Per merged PR', each(allTime.perMergedPull), `all time ÷ ${counted(allTime.mergedPulls, 'PR')}`],
    [
      'Per closed issue',
      each(allTime.perClosedIssue),
      `all time ÷ ${counted(allTime.closedIssues, 'issue')}`,
    ],
  ];
}

function tokenFigures({ total }: CostSummary): Figure[] {
  return [
    ['Input', formatTokens(total.input), 'not cached'],
    ['Output', formatTokens(total.output), 'with reasoning'],
    [
      'Cached',
      formatTokens(total.cacheRead + total.cacheWrite),
      `${formatTokens(total.cacheWrite)} of it written`,
    ],
  ];
}

const figures = computed((): Figure[] => {
  if (!data.value) return [];
  const { meta, params } = data.value;
  const isUnknown = meta.total.requests === 0 && meta.unknownRuns > 0;
  const label = params.range === 'all' ? 'Total' : `Last ${RANGE_NAMES[params.range!]}`;
  return [
    [
      label,
      isUnknown ? 'Unknown' : formatAmount(meta.total, measure),
      counted(meta.total.requests, 'request'),
    ],
    [
      'Burn rate, an hour',
      isUnknown ? 'Unknown' : formatAmount(meta.perHour, measure),
      `${formatAmount(meta.lastHour, measure)} in the last hour`,
    ],
    ...(measure === 'cost' ? costFigures(meta) : tokenFigures(meta)),
  ];
});
</script>

<template>
  <div class="stack">
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiChips v-model="range" label="Range" :options="OPTIONS" />
    <UiEmpty
      v-if="summary && summary.allTime.since === null && summary.unknownRuns === 0"
      :icon="Coins"
      title="No tokens used yet"
      text="Each request that an agent makes to a model is counted here, with what it would cost."
    >
      <UiButton :action="() => navigation.go('runs')">Go to Runs</UiButton>
    </UiEmpty>
    <template v-else>
      <template v-if="summary">
        <dl class="tiles">
          <div v-for="[label, value, note] in figures" :key="label" class="card">
            <dt class="muted truncate">{{ label }}</dt>
            <dd class="value numeric">{{ value }}</dd>
            <dd class="muted small">{{ note }}</dd>
          </div>
        </dl>
        <p v-if="measure === 'cost'" class="muted small">
          Subscriptions and your own servers are not billed by the token, so you may pay much less. The last
          two figures divide the same total.
          <template v-if="summary.allTime.countedAt"
            >Their counts were read <UiTime :at="summary.allTime.countedAt" ago />.</template
          >
        </p>
        <UiNotice v-if="measure === 'cost' && summary.total.unpricedTokens > 0" tone="neutral">
          {{ formatTokens(summary.total.unpricedTokens) }} tokens had no price when they were used. A sum that
          leaves some out ends in +.
          <template #actions><UiButton small :action="editPrices">Set a price</UiButton></template>
        </UiNotice>
        <UiNotice v-if="summary.unknownRuns > 0" tone="neutral">
          The use of {{ counted(summary.unknownRuns, 'run') }} is unknown: the backend reported none.
        </UiNotice>
        <UseChart
          v-if="summary.total.requests > 0"
          :bars="summary.bars"
          :step="summary.step"
          :measure="measure"
        />
      </template>
      <UseTable :range="range" :repo="repo" :measure="measure" />
    </template>
  </div>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
  gap: 8px;
}
.tiles .card {
  padding: 10px 12px 8px;
}
.value {
  font-size: clamp(16px, 2.4cqw, 24px);
  font-weight: 600;
  letter-spacing: -0.02em;
  line-height: 31px;
}
</style>
