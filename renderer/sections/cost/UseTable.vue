<script setup lang="ts">
import { ref, watch } from 'vue';
import { GROUPINGS, type CostRow, type Grouping, type Range } from '#contract/cost.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { formatTokens } from '../../shell/pulse-words.ts';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { formatAmount, type Measure } from './words.ts';

const PAGE = 25;
const NAMES: Record<Grouping, string> = {
  model: 'Model',
  role: 'Role',
  repo: 'Repository',
  issue: 'Issue',
  run: 'Run',
};
const OPTIONS = GROUPINGS.map((value) => ({ value, label: NAMES[value] }));

const { range, repo, measure } = defineProps<{ range: Range; repo?: string; measure: Measure }>();
const navigation = useNavigation();
const by = remembered<Grouping>('cost.by', 'model');
const offset = ref(0);
watch([by, () => range, () => repo], () => (offset.value = 0), { flush: 'sync' });
const { data } = useLiveView('costBreakdown', () => ({
  range,
  repo,
  by: by.value,
  sort: measure,
  offset: offset.value,
  limit: PAGE,
}));

function open({ id }: CostRow): void {
  if (data.value?.params.by === 'run') navigation.showRun(id, 'chat');
  else navigation.showItem(id, 'history');
}
</script>

<template>
  <div class="stack">
    <UiChips v-model="by" label="Split by" :options="OPTIONS" />
    <p v-if="data?.meta.total === 0" class="muted">Nothing was recorded in this range.</p>
    <table v-else-if="data" :aria-label="`Use by ${NAMES[data.params.by].toLowerCase()}`">
      <thead>
        <tr>
          <th class="name">{{ NAMES[data.params.by] }}</th>
          <th class="optional">Input</th>
          <th class="optional">Output</th>
          <th class="optional">Cached</th>
          <th>Tokens</th>
          <th>Estimate</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in data.rows" :key="row.id">
          <th scope="row" class="name">
            <span class="row">
              <span v-if="row.title === null" class="truncate">{{ row.id || 'Unnamed' }}</span>
              <button v-else type="button" class="truncate" @click="open(row)">
                <span class="text-link">{{ row.id }}</span> {{ row.title }}
              </button>
              <span v-if="row.use && row.unknownRuns > 0" class="tag"
                >+ {{ counted(row.unknownRuns, 'run') }} unknown</span
              >
            </span>
          </th>
          <template v-if="row.use">
            <td class="optional">{{ formatTokens(row.use.input) }}</td>
            <td class="optional">{{ formatTokens(row.use.output) }}</td>
            <td class="optional">{{ formatTokens(row.use.cacheRead + row.use.cacheWrite) }}</td>
            <td>{{ formatTokens(row.use.tokens) }}</td>
            <td>{{ formatAmount(row.use) }}</td>
          </template>
          <template v-else>
            <td v-for="column in 5" :key="column" class="muted" :class="{ optional: column < 4 }">
              {{ column < 4 ? '' : 'Unknown' }}
            </td>
          </template>
        </tr>
      </tbody>
    </table>
    <div v-if="data && (data.meta.total > PAGE || offset > 0)" class="row">
      <span class="grow muted small numeric">
        {{ formatCount(offset + 1) }} to {{ formatCount(Math.min(offset + PAGE, data.meta.total)) }} of
        {{ formatCount(data.meta.total) }}
      </span>
      <UiButton
        small
        :disabled="offset > 0 ? null : 'This is the first page.'"
        :action="() => (offset -= PAGE)"
        >Previous</UiButton
      >
      <UiButton
        small
        :disabled="offset + PAGE < data.meta.total ? null : 'This is the last page.'"
        :action="() => (offset += PAGE)"
        >Next</UiButton
      >
    </div>
  </div>
</template>

<style scoped src="./table.css"></style>
<style scoped>
@container page (width < 520px) {
  .optional {
    display: none;
  }
}
</style>
