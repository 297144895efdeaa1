<script setup lang="ts">
import { CircleDot, GitPullRequest } from '@lucide/vue';
import { computed } from 'vue';
import type { ItemFilter } from '#contract/facets.ts';
import type { ItemKind } from '#contract/items.ts';
import type { Span } from '#contract/overview.ts';
import { OPEN_BANDS, OUTSIDE_REASONS, PILES, type OutsideReason, type Pile } from '#contract/stages.ts';
import { useItemFilter } from '../../shell/item-filter.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { BAND_LOOKS, PILE_LOOKS } from '../../shell/looks.ts';
import { useOverview } from '../../shell/overview.ts';
import { usePresence } from '../../ui/presence.ts';
import UiBars, { type Bar } from '../../ui/UiBars.vue';
import UiTile from '../../ui/UiTile.vue';
import UiTrend from '../../ui/UiTrend.vue';
import { formatCount } from '../../ui/words.ts';
import CoverageTile from './CoverageTile.vue';
import CountsAge from './CountsAge.vue';

const HALF_HOUR_MS = 1_800_000;
const KINDS = [
  { kind: 'issue', series: 'issues', label: 'Issues', icon: CircleDot },
  { kind: 'pr', series: 'pulls', label: 'Pull requests', icon: GitPullRequest },
] as const;
const PILE_TIPS: Record<Pile, string> = {
  actionable: 'An agent could start on these, or one already has.',
  held: 'These are on hold until you release them.',
  blocked: 'These wait for you, for checks, for another item or for another person.',
  outside: 'Your rules leave these alone.',
};

const { repo, span } = defineProps<{ repo?: string; span: Span }>();
const overview = useOverview();
const presence = usePresence();
const itemFilter = useItemFilter();
const { data } = useLiveView('overview', () => ({ repo }));
const { data: trends } = useLiveView('trends', () => ({
  repo,
  span,
  until: (Math.floor(presence.now / HALF_HOUR_MS) + 1) * HALF_HOUR_MS + 60_000,
}));

const repos = computed(() => overview.repos.filter(({ name }) => !repo || name === repo));
const totals = computed(() => (repos.value.some(({ syncedAt }) => syncedAt) ? data.value?.meta : undefined));

function show(filter: ItemFilter): void {
  itemFilter.show({ ...filter, repo: repo ? [repo] : [] });
}

function bandBars(kind: ItemKind): Bar[] {
  return OPEN_BANDS.map((band) => ({
    ...BAND_LOOKS[band],
    count: totals.value?.[kind].bands[band] ?? 0,
    open: () => show({ kind: [kind], band: [band] }),
  }));
}

const reasonBars = computed(() =>
  (Object.keys(OUTSIDE_REASONS) as OutsideReason[])
    .map((reason) => ({
      label: OUTSIDE_REASONS[reason],
      count: totals.value?.outside[reason] ?? 0,
      open: (): void => show({ outside: [reason] }),
    }))
    .filter(({ count }) => count > 0),
);
</script>

<template>
  <section v-if="data" class="stack" aria-label="Overview">
    <CountsAge :repos="repos" />
    <div class="tiles">
      <UiTile
        v-for="{ kind, series, label, icon } in KINDS"
        :key="kind"
        class="total"
        :label="label"
        :icon="icon"
        :count="totals?.[kind].total ?? null"
        @open="show({ kind: [kind] })"
      >
        <template #beside>
          <div class="grow beside"><UiTrend :points="trends?.meta[series] ?? []" :period="span" /></div>
        </template>
        <div v-if="totals" class="sum muted" role="group" :aria-label="`${label} by pile`">
          <span v-for="(pile, index) in PILES" :key="pile">
            {{ index === 0 ? '=' : '+' }}
            <button type="button" @click="show({ kind: [kind], pile: [pile] })">
              <strong class="numeric">{{ formatCount(totals[kind].piles[pile]) }}</strong> {{ pile }}
            </button>
          </span>
        </div>
      </UiTile>
      <UiTile
        v-for="pile in PILES"
        :key="pile"
        :label="PILE_LOOKS[pile].label"
        :icon="PILE_LOOKS[pile].icon"
        :tip="PILE_TIPS[pile]"
        :count="totals ? totals.issue.piles[pile] + totals.pr.piles[pile] : null"
        @open="show({ pile: [pile] })"
      >
        <UiTrend :points="trends?.meta[pile] ?? []" :period="span" />
      </UiTile>
    </div>
    <div v-if="totals" class="charts">
      <UiBars
        v-for="{ kind, label } in KINDS"
        :key="kind"
        :title="`${label} by band`"
        :bars="bandBars(kind)"
        when-empty="Nothing is open."
      />
      <UiBars
        title="Why items are outside"
        :bars="reasonBars"
        wordy
        when-empty="Nothing is outside. Drafts and exempt items show here."
      />
      <CoverageTile v-if="totals.coverage.length > 0" class="coverage" :readings="totals.coverage" />
    </div>
  </section>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(2, minmax(auto, 3fr)) repeat(4, minmax(112px, 1fr));
  gap: 12px;
}
.tiles .total {
  min-width: auto;
}
.beside {
  padding-bottom: 4px;
  text-align: end;
}
.sum {
  display: flex;
  column-gap: 4px;
  font-size: 11px;
  white-space: nowrap;
}
.sum button {
  position: relative;
  height: 24px;
}
.sum button:hover {
  text-decoration: underline;
}
.sum strong {
  color: var(--text);
}
.charts {
  display: flex;
  flex-wrap: wrap;
  gap: 12px;
}
.charts > * {
  flex: 2 1 170px;
}
.charts > .coverage {
  flex: 1 1 120px;
}
@container page (width < 1200px) {
  .sum {
    flex-wrap: wrap;
  }
  .tiles {
    grid-template-columns: repeat(4, minmax(0, 1fr));
  }
  .tiles .total {
    min-width: 0;
    grid-column: span 2;
  }
}
@container page (width < 520px) {
  .tiles {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
}
</style>
