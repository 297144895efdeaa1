<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import type { Span } from '#contract/overview.ts';
import { openRun, runMenu } from '../../shell/actions.ts';
import { useArrangement } from '../../shell/arrangement.ts';
import { useAway } from '../../shell/away.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { useLiveView } from '../../shell/live-view.ts';
import { runLook } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { describeTask } from '../../shell/questions.ts';
import RepoSelector from '../../shell/RepoSelector.vue';
import { useSections } from '../../shell/section.ts';
import SectionPage from '../../shell/SectionPage.vue';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import { counted, shortRef } from '../../ui/words.ts';
import { entryMenu, openEntry } from '../inbox/entry-commands.ts';
import { entryLine, entryLook, entryTitle } from '../inbox/entry-words.ts';
import EntryLead from '../inbox/EntryLead.vue';
import HomeCard from './HomeCard.vue';
import HomeList from './HomeList.vue';
import OverviewPanel from './OverviewPanel.vue';
import { useReadiness } from './readiness.ts';
import SetupChecks from './SetupChecks.vue';

const AwayCard = defineAsyncComponent(() => import('../inbox/AwayCard.vue'));

const MOST = 6;
const SPANS: { value: Span; label: string }[] = [
  { value: 'day', label: 'Day' },
  { value: 'week', label: 'Week' },
  { value: 'month', label: 'Month' },
];

const sections = useSections();
const arrangement = useArrangement();
const navigation = useNavigation();
const overview = useOverview();
const readiness = useReadiness();
const away = useAway();
const { data: yours } = useLiveView('inbox', () => ({ limit: MOST }));

const span = remembered<Span>('home.span', 'week');
const chosenRepo = remembered<string>('home.repo', '');
const repo = computed(() => overview.repos.find(({ name }) => name === chosenRepo.value)?.name);
const cards = computed(() => arrangement.arranged(sections).filter(({ card }) => card));
// Runs that need the owner are in the list above.
const live = computed(() => overview.liveRuns.filter(({ state }) => state !== 'needs-you').slice(0, MOST));
const liveTotal = computed(() => overview.counts.live - overview.summary!.runs['needs-you']);
</script>

<template>
  <SectionPage>
    <template #actions>
      <UiButton
        v-if="overview.counts.needYou > 0"
        kind="attention"
        class="roomy"
        :action="() => navigation.go('inbox')"
        >{{ counted(overview.counts.needYou, 'needs', 'need') }} you</UiButton
      >
      <RepoSelector :model-value="repo" @update:model-value="chosenRepo = $event ?? ''" />
      <UiChips v-model="span" class="roomy" label="Trends over a" :options="SPANS" />
    </template>
    <div class="scroll">
      <div class="board">
        <AwayCard v-if="away.since > 0" class="overview" />
        <OverviewPanel class="overview" :repo="repo" :span="span" />
        <div class="stack">
          <HomeList
            title="Needs you"
            :rows="yours?.rows ?? []"
            :total="overview.counts.needYou"
            when-empty="Nothing needs you. Pull requests to merge and questions from agents will show here."
            :show-all="() => navigation.go('inbox')"
            :heading="entryTitle"
            :line="entryLine"
            :look="entryLook"
            :menu="entryMenu"
            :open="openEntry"
          >
            <template #lead="{ row }"><EntryLead :entry="row" /></template>
          </HomeList>
          <HomeList
            title="Live runs"
            :rows="live"
            :total="liveTotal"
            when-empty="No agent is at work. Press Fix on an issue, or describe a task."
            :show-all="() => navigation.go('runs', { filter: 'live' })"
            :heading="({ title }) => title"
            :line="(run) => `${shortRef(run.item ?? run.repo)} · ${run.why}`"
            :look="runLook"
            :menu="runMenu"
            :open="openRun"
          >
            <template #lead="{ row }"><LeadButton :row="row" /></template>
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
.overview {
  grid-column: 1 / -1;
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
@container page (width < 480px) {
  .roomy.roomy {
    display: none;
  }
}
</style>
