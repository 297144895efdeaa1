<script setup lang="ts">
import { Activity, Plus, SearchX, Settings } from '@lucide/vue';
import { computed, watch } from 'vue';
import { OPEN_BANDS, type OpenBand } from '#contract/stages.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { BAND_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository, describeTask, newIssue } from '../../shell/questions.ts';
import SectionPage from '../../shell/SectionPage.vue';
import SoundToggle from '../../shell/sound/SoundToggle.vue';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { counted, formatCount } from '../../ui/words.ts';
import ActivityTable from './ActivityTable.vue';
import ActivityToolbar from './ActivityToolbar.vue';
import BulkBar from './BulkBar.vue';
import { useActivityChoices } from './choices.ts';
import MergedCounter from './MergedCounter.vue';
import { useRowSelection } from './selection.ts';

/** Little more than the screen can show, because each key and each change reads a fresh window of rows. */
const STRIDE = Math.max(24, Math.ceil(screen.height / 48));
const EMPTY_BANDS: Record<OpenBand, string> = {
  'needs-you': 'Pull requests to merge, issues to accept and questions from agents show here.',
  'in-progress': 'Press Fix on an issue, and it shows here while an agent works on it.',
  actionable: 'Issues that an agent could start on show here.',
  waiting: 'Items that wait for checks, another item or another person show here.',
  held: 'Items that you put on hold show here.',
  outside: 'Items that your rules leave alone show here, such as drafts and those with an exempt label.',
};

const navigation = useNavigation();
const overview = useOverview();
const choices = useActivityChoices();

// A link to one band shows all of it, whatever was chosen before.
watch(
  () => navigation.query,
  (query) => {
    const band = OPEN_BANDS.find((known) => known === query.band);
    if (band) choices.replace({ band: [band] });
  },
  { immediate: true },
);

const { page, meta, filterKey, problem, reach } = usePagedView('activity', () => choices.params, STRIDE);
const selection = useRowSelection();

const repo = computed(() => overview.repos.find(({ name }) => choices.filter.repo?.join() === name)?.name);
const emptyBand = computed(() => {
  const [band, other] = choices.filter.band ?? [];
  return band && !other && overview.summary!.items[band] === 0 ? band : null;
});
const status = computed(() => {
  const yours = overview.summary!.items['needs-you'];
  return [
    `${formatCount(overview.counts.open)} open`,
    ...(yours > 0 ? [`${counted(yours, 'needs', 'need')} you`] : []),
    ...(choices.narrows && meta.value ? [`${formatCount(meta.value.matching)} shown`] : []),
  ].join(' · ');
});
const stillReading = computed(() => overview.repos.some(({ syncedAt, problem }) => !syncedAt && !problem));

function showAll(): void {
  choices.replace({});
}

function showChoices(): Promise<void> {
  return useOverlays().showDialog(import('./ChoicesDialog.vue'), {});
}
</script>

<template>
  <SectionPage :status="status">
    <template #actions>
      <MergedCounter />
      <SoundToggle />
      <UiButton kind="quiet" small :icon="Settings" label="Activity's choices" :action="showChoices" />
      <UiButton class="new" :icon="Plus" :disabled="overview.withoutRepo" :action="() => newIssue(repo)"
        >New issue</UiButton
      >
    </template>
    <template v-if="!overview.withoutRepo" #filters>
      <BulkBar v-if="selection.count() > 0" :selection="selection" />
      <ActivityToolbar v-else :attention="meta?.attention" />
    </template>

    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <ActivityTable
      v-else-if="page?.total"
      :page="page"
      :arrangement="filterKey"
      :selection="selection"
      @reach="reach"
    />
    <UiEmpty
      v-else-if="overview.withoutRepo"
      :icon="Activity"
      title="No repositories yet"
      text="Add one, and its open issues and pull requests show here."
    >
      <UiButton kind="primary" :action="addRepository">Add repository</UiButton>
    </UiEmpty>
    <UiProgress v-else-if="!page || stillReading" label="Reading issues and pull requests" />
    <UiEmpty
      v-else-if="emptyBand"
      :icon="BAND_LOOKS[emptyBand].icon"
      title="Nothing here now"
      :text="EMPTY_BANDS[emptyBand]"
    >
      <UiButton :action="showAll">Show all</UiButton>
    </UiEmpty>
    <UiEmpty
      v-else-if="choices.narrows"
      :icon="SearchX"
      title="No row passes this filter"
      text="A row has to pass every choice, and have every word in a title, number or label."
    >
      <UiButton :action="showAll">Show all</UiButton>
    </UiEmpty>
    <UiEmpty
      v-else
      :icon="Activity"
      title="Nothing is open"
      text="Open issues and pull requests show here, each on its way to a merge."
    >
      <UiButton kind="primary" :action="() => newIssue()">Write an issue</UiButton>
      <UiButton :action="() => describeTask()">Describe a task</UiButton>
    </UiEmpty>
  </SectionPage>
</template>

<style scoped>
.new {
  margin-left: 4px;
}
@container page (width < 520px) {
  .button.new {
    display: none;
  }
}
</style>
