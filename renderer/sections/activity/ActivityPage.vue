<script setup lang="ts">
import { Activity, GitMerge, Plus } from '@lucide/vue';
import { computed } from 'vue';
import { OPEN_BANDS, type OpenBand } from '#contract/stages.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { BAND_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository, describeTask, newIssue } from '../../shell/questions.ts';
import RepoSelector from '../../shell/RepoSelector.vue';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { counted, formatCount } from '../../ui/words.ts';
import ActivityTable from './ActivityTable.vue';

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

const band = computed(() => OPEN_BANDS.find((known) => known === navigation.query.band));
const repo = computed(() => overview.repos.find(({ name }) => name === navigation.query.repo));
const { page, filterKey, problem, reach } = usePagedView('items', () => ({
  band: band.value,
  repo: repo.value?.name,
}));

const chips = computed(() => {
  const counts = repo.value?.counts ?? overview.summary!.items;
  const bands = OPEN_BANDS.map((value) => ({ value, label: BAND_LOOKS[value].label, count: counts[value] }));
  return [{ value: 'all', label: 'All', count: bands.reduce((sum, { count }) => sum + count, 0) }, ...bands];
});
const status = computed(() => {
  const yours = overview.summary!.items['needs-you'];
  return `${formatCount(overview.counts.open)} open${yours > 0 ? ` · ${counted(yours, 'needs', 'need')} you` : ''}`;
});
const stillReading = computed(() =>
  (repo.value ? [repo.value] : overview.repos).some(({ syncedAt, problem }) => !syncedAt && !problem),
);
</script>

<template>
  <SectionPage :status="status">
    <template #actions>
      <span class="row muted numeric merged">
        <GitMerge class="tone-good toned" />
        <span
          ><strong class="tone-good toned">{{ formatCount(overview.summary!.merged) }}</strong> merged</span
        >
      </span>
      <UiButton class="new" :icon="Plus" :disabled="overview.withoutRepo" :action="() => newIssue(repo?.name)"
        >New issue</UiButton
      >
    </template>
    <template v-if="!overview.withoutRepo" #filters>
      <UiChips
        label="Show"
        :options="chips"
        :model-value="band ?? 'all'"
        @update:model-value="navigation.refine({ band: $event })"
      />
      <RepoSelector :model-value="repo?.name" @update:model-value="navigation.refine({ repo: $event })" />
    </template>

    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <ActivityTable v-else-if="page?.total" :key="filterKey" :page="page" @reach="reach" />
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
      v-else-if="band"
      :icon="BAND_LOOKS[band].icon"
      title="Nothing here now"
      :text="EMPTY_BANDS[band]"
    >
      <UiButton :action="() => navigation.refine({ band: undefined })">Show all</UiButton>
    </UiEmpty>
    <UiEmpty
      v-else
      :icon="Activity"
      title="Nothing is open"
      text="Open issues and pull requests show here, each on its way to a merge."
    >
      <UiButton kind="primary" :action="() => newIssue(repo?.name)">Write an issue</UiButton>
      <UiButton :action="() => describeTask(repo?.name)">Describe a task</UiButton>
    </UiEmpty>
  </SectionPage>
</template>

<style scoped>
.merged {
  flex: none;
  gap: 6px;
  margin-right: 8px;
}
@container page (width < 520px) {
  .button.new {
    display: none;
  }
}
</style>
