<script setup lang="ts">
import { computed } from 'vue';
import { OPEN_BANDS } from '#contract/stages.ts';
import { useArrangement } from '../../shell/arrangement.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { BAND_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { describeTask } from '../../shell/questions.ts';
import { useSections } from '../../shell/section.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiTile from '../../ui/UiTile.vue';
import HomeCard from './HomeCard.vue';
import HomeList from './HomeList.vue';
import { useReadiness } from './readiness.ts';
import SetupChecks from './SetupChecks.vue';

const MOST = 6;

const sections = useSections();
const arrangement = useArrangement();
const navigation = useNavigation();
const overview = useOverview();
const readiness = useReadiness();
const { data: items } = useLiveView('items', () => ({ band: 'needs-you', limit: MOST }));

const cards = computed(() => arrangement.arranged(sections).filter(({ card }) => card));
const yours = computed(() => {
  const tasks = overview.liveRuns.filter(({ state, item }) => state === 'needs-you' && item === null);
  return [...tasks, ...(items.value?.rows ?? [])].slice(0, MOST);
});
// Runs that need the owner are in the list above.
const live = computed(() => overview.liveRuns.filter(({ state }) => state !== 'needs-you').slice(0, MOST));
const liveTotal = computed(() => overview.counts.live - overview.summary!.runs['needs-you']);
</script>

<template>
  <SectionPage>
    <div class="scroll">
      <div class="board">
        <section class="tiles" aria-label="Overview">
          <UiTile
            v-for="band in OPEN_BANDS"
            :key="band"
            :look="BAND_LOOKS[band]"
            :count="overview.summary!.items[band]"
            @click="navigation.go('activity', { band })"
          />
        </section>
        <div class="stack">
          <HomeList
            title="Needs you"
            :rows="yours"
            :total="overview.counts.needYou"
            when-empty="Nothing needs you. Pull requests to merge and questions from agents will show here."
            :show-all="() => navigation.go('activity', { band: 'needs-you' })"
          />
          <HomeList
            title="Live runs"
            :rows="live"
            :total="liveTotal"
            when-empty="No agent is at work. Press Fix on an issue, or describe a task."
            :show-all="() => navigation.go('runs', { filter: 'live' })"
          >
            <UiButton :disabled="overview.withoutRepo" :action="() => describeTask()"
              >Describe a task</UiButton
            >
          </HomeList>
          <SetupChecks v-if="readiness.troubled" only-problems />
        </div>
        <div class="cards"><HomeCard v-for="section in cards" :key="section.id" :section="section" /></div>
      </div>
    </div>
  </SectionPage>
</template>

<style scoped>
.board {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 300px;
  align-items: start;
  gap: 12px;
  padding: 4px 14px 20px var(--gutter);
}
.tiles {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: repeat(auto-fit, minmax(112px, 1fr));
  gap: 12px;
}
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  align-items: start;
  gap: 12px;
}
@container page (width < 900px) {
  .board {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
