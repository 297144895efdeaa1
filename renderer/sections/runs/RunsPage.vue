<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import { RUN_LOOKS } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiChips from '../../ui/UiChips.vue';
import { formatCount } from '../../ui/words.ts';
import { STATES, useRunFilter } from './run-filter.ts';
import RunFilters from './RunFilters.vue';
import RunList from './RunList.vue';

const ScheduleList = defineAsyncComponent(() => import('./ScheduleList.vue'));

const TABS = [
  { value: 'runs', label: 'Runs' },
  { value: 'schedules', label: 'Schedules' },
];

const navigation = useNavigation();
const overview = useOverview();
const filter = useRunFilter();
const tab = computed(() => (navigation.query.tab === 'schedules' ? 'schedules' : 'runs'));
const hasRuns = computed(() => tab.value === 'runs' && overview.counts.runs > 0);
const chips = computed(() =>
  STATES.map((value) => {
    if (value === 'all') return { value, label: 'All', count: overview.counts.runs };
    if (value === 'live') return { value, label: 'Live', count: overview.counts.live };
    return { value, label: RUN_LOOKS[value].label, count: overview.summary!.runs[value] };
  }),
);
</script>

<template>
  <SectionPage :status="`${formatCount(overview.counts.live)} live`">
    <template #actions>
      <RunFilters v-if="hasRuns" />
      <UiChips
        label="View"
        :options="TABS"
        :model-value="tab"
        @update:model-value="navigation.refine({ tab: $event })"
      />
    </template>
    <template v-if="hasRuns" #filters>
      <UiChips
        label="Show"
        :options="chips"
        :model-value="filter.filter!"
        @update:model-value="navigation.refine({ filter: $event })"
      />
    </template>
    <ScheduleList v-if="tab === 'schedules'" />
    <RunList v-else :filter="filter" />
  </SectionPage>
</template>
