<script setup lang="ts">
import { Trophy } from '@lucide/vue';
import { computed, ref } from 'vue';
import { LEAST_MERGED, RANK_WINDOWS, type ModelRow, type RankWindow } from '#contract/cost.ts';
import { call } from '../../bridge.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { UNKNOWN } from '../../shell/pulse-words.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { vTip } from '../../ui/overlays/tip.ts';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { RANGE_NAMES } from './words.ts';

const WINDOWS = RANK_WINDOWS.map((value) => ({ value, label: RANGE_NAMES[value] }));
const ORDERS = [
  { value: 'rank', label: 'By rank' },
  { value: 'count', label: 'By count' },
];
const STATES = ['merged', 'open', 'closed'] as const;
const MOST_IN_A_TIP = 8;

const { repo } = defineProps<{ repo?: string }>();
const navigation = useNavigation();
const overlays = useOverlays();
const span = remembered<RankWindow>('cost.window', 'month');
const order = ref('rank');
const { data, problem } = useLiveView('modelRanks', () => ({ window: span.value, repo }));

const pullsOf = ({ merged, open, closed }: ModelRow): number => merged + open + closed;
const share = (part: number, whole: number): string =>
  whole > 0 ? `${Math.round((part / whole) * 100)}%` : UNKNOWN;
const backendsOf = ({ sources }: ModelRow): string[] => [...new Set(sources.map(({ backend }) => backend))];
const endings = (row: ModelRow): string =>
  STATES.map((state) => `${formatCount(row[state])} ${state}`).join(', ');
const sourcesOf = ({ sources }: ModelRow): string =>
  sources
    .slice(0, MOST_IN_A_TIP)
    .map(({ backend, model, pulls }) => `${model ?? backend}: ${counted(pulls, 'PR')}`)
    .join(', ');

const rows = computed(() => {
  const ranked = data.value?.rows ?? [];
  return order.value === 'rank'
    ? ranked
    : ranked.toSorted((a, b) => Number(!a.id) - Number(!b.id) || pullsOf(b) - pullsOf(a));
});

function route(event: Event): Promise<void> {
  const box = event.target as HTMLInputElement;
  const on = box.checked;
  return overlays.attempt(box, () =>
    call('cost.route', { on }).catch((error: unknown) => {
      box.checked = !on;
      throw error;
    }),
  );
}
</script>

<template>
  <div class="stack">
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <div class="row choices">
      <UiChips v-model="span" label="Window" :options="WINDOWS" />
      <UiChips v-model="order" label="Order" :options="ORDERS" />
    </div>
    <div v-if="data" class="card routing">
      <label class="row">
        <input type="checkbox" role="switch" :checked="data.meta.isOn" @change="route" />
        Give unattended work to the best-ranked model
      </label>
      <p v-if="data.meta.favourite" class="muted small wrap">
        Over the last 30 days and all repositories, that is {{ data.meta.favourite.model }} on
        {{ data.meta.favourite.backend }}.
      </p>
      <p v-else class="muted small">
        No model has earned a rank in the last 30 days, so each role keeps its own.
      </p>
    </div>
    <UiEmpty
      v-if="data?.rows.length === 0"
      :icon="Trophy"
      title="No finished runs in this window"
      text="Models are compared here by how the pull requests that they wrote ended."
    >
      <UiButton :action="() => navigation.go('projects')">Pick an issue to fix</UiButton>
    </UiEmpty>
    <template v-else-if="data">
      <table aria-label="Pull requests by model">
        <thead>
          <tr>
            <th class="rank">Rank</th>
            <th class="name">Model</th>
            <th>Merged</th>
            <th v-tip="'Merged without coming back to its agent'">1st pass</th>
            <th v-tip="'Runs that ended with a pull request'" class="optional">PR runs</th>
            <th v-tip="'Runs that failed'" class="optional">Fail</th>
            <th v-tip="'Runs that finished with no pull request'" class="optional">No ship</th>
            <th>Score</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="row in rows" :key="row.id" :class="{ muted: !row.id }">
            <td class="rank">{{ row.rank ?? UNKNOWN }}</td>
            <th v-tip="sourcesOf(row)" scope="row" class="name">
              <span class="row line">
                <span class="truncate">{{ row.id || 'Unattributed' }}</span>
                <span v-for="backend in backendsOf(row)" :key="backend" class="tag">{{ backend }}</span>
              </span>
              <span class="row line">
                <span class="split"
                  ><span
                    v-for="state in STATES"
                    :key="state"
                    :class="state"
                    :style="{ flexGrow: row[state] }"
                /></span>
                <span class="muted small truncate">{{ endings(row) }}</span>
              </span>
            </th>
            <td>{{ formatCount(row.merged) }}</td>
            <td>{{ share(row.firstPass, row.merged) }}</td>
            <td class="optional">{{ share(row.runs - row.failed - row.noShip, row.runs) }}</td>
            <td class="optional">{{ share(row.failed, row.runs) }}</td>
            <td class="optional">{{ share(row.noShip, row.runs) }}</td>
            <td>{{ row.score?.toFixed(2) ?? UNKNOWN }}</td>
          </tr>
        </tbody>
      </table>
      <p class="muted small">
        The score favours a long, clean record over a short, lucky one. A rank takes {{ LEAST_MERGED }} merged
        pull requests.
      </p>
    </template>
  </div>
</template>

<style scoped src="./table.css"></style>
<style scoped>
.choices {
  flex-wrap: wrap;
  justify-content: space-between;
}
.routing {
  padding: 9px 12px;
}
.routing input {
  margin: 0;
}
.rank {
  padding: 0 16px 0 0;
  text-align: start;
}
.line {
  column-gap: 6px;
  overflow: hidden;
}
.split {
  display: flex;
  flex: 0 1 min(160px, 25%);
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--line);
}
.merged {
  background: var(--violet);
}
.open {
  background: var(--green);
}
.closed {
  background: var(--track);
}
@container page (width < 520px) {
  .optional {
    display: none;
  }
}
</style>
