<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiChips from '../../ui/UiChips.vue';
import { formatCount } from '../../ui/words.ts';
import { useRunFilter } from './run-filter.ts';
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
</script>

<template>
  <SectionPage :status="`${formatCount(overview.counts.live)} live`">
    <template #actions>
      <UiChips
        label="View"
        :options="TABS"
        :model-value="tab"
        @update:model-value="navigation.refine({ tab: $event })"
      />
    </template>
    <template v-if="tab === 'runs' && overview.counts.runs > 0" #filters
      ><RunFilters :state="filter.filter!"
    /></template>
    <ScheduleList v-if="tab === 'schedules'" />
    <RunList v-else :filter="filter" />
  </SectionPage>
</template>
