<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { computed, defineAsyncComponent } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import RepoSelector from '../../shell/RepoSelector.vue';
import SectionPage from '../../shell/SectionPage.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { useReviewCounts } from './counts.ts';
import QueueTab from './QueueTab.vue';
import { TABS } from './tabs.ts';

const BoardTab = defineAsyncComponent(() => import('./BoardTab.vue'));
const TrainsTab = defineAsyncComponent(() => import('./TrainsTab.vue'));
const DeliveredTab = defineAsyncComponent(() => import('./DeliveredTab.vue'));
const UnshippedTab = defineAsyncComponent(() => import('./UnshippedTab.vue'));

const navigation = useNavigation();
const overview = useOverview();
const { counts } = storeToRefs(useReviewCounts());
const { data: deliveries } = useLiveView('deliveries', () => ({ limit: 1 }));
const { data: trains } = useLiveView('trains', () => ({}));

const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'queue');
const repo = computed(() => overview.repos.find(({ name }) => name === navigation.query.repo)?.name);
const tabs = computed(() => {
  const waiting: Record<string, number | undefined> = {
    delivered: deliveries.value?.meta.failed,
    trains: trains.value?.rows.filter(({ stopped }) => stopped).length,
  };
  return TABS.map(({ id, label }) => ({ id, label, needsYou: waiting[id] }));
});
const status = computed(() => {
  if (!counts.value) return undefined;
  const yours = counts.value.columns['needs-you'];
  return `${formatCount(counts.value.open)} open${yours > 0 ? ` · ${counted(yours, 'needs', 'need')} you` : ''}`;
});
</script>

<template>
  <SectionPage :status="status">
    <template v-if="['queue', 'board', 'trains'].includes(tab)" #actions>
      <RepoSelector :model-value="repo" @update:model-value="navigation.refine({ repo: $event })" />
    </template>
    <UiTabs
      class="parts"
      label="Review"
      :tabs="tabs"
      :model-value="tab"
      @update:model-value="navigation.refine({ tab: $event })"
    >
      <template #queue><QueueTab :key="repo" :repo="repo" /></template>
      <template #board><BoardTab :repo="repo" /></template>
      <template #trains><TrainsTab :repo="repo" /></template>
      <template #delivered><DeliveredTab /></template>
      <template #unshipped><UnshippedTab /></template>
    </UiTabs>
  </SectionPage>
</template>

<style scoped>
.parts > :deep([role='tablist']) {
  padding-left: calc(var(--gutter) - 10px);
}
</style>
