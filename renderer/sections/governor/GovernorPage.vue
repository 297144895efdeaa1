<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue';
import { computed } from 'vue';
import { levelName } from '../../shell/governor-words.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { changeLevel } from '../../shell/questions.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTabs from '../../ui/UiTabs.vue';
import BudgetTab from './BudgetTab.vue';
import CadenceGrid from './CadenceGrid.vue';
import HoldList from './HoldList.vue';
import LaptopTab from './LaptopTab.vue';
import ModeGauge from './ModeGauge.vue';
import StartsAndWaits from './StartsAndWaits.vue';
import { TABS } from './tabs.ts';

const navigation = useNavigation();
const overview = useOverview();
const { data, problem } = useLiveView('governor', () => ({}));
const status = computed(() => data.value?.meta);
const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'now');
</script>

<template>
  <SectionPage :status="levelName(overview.summary!.level)">
    <template #actions>
      <UiButton :icon="SlidersHorizontal" :action="() => changeLevel()">Change level</UiButton>
    </template>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiProgress v-else-if="!status" label="Asking the governor" />
    <template v-if="status">
      <ModeGauge :status="status" />
      <UiTabs
        class="parts"
        label="Governor"
        :tabs="[...TABS]"
        :model-value="tab"
        @update:model-value="navigation.go('governor', { tab: $event })"
      >
        <template #now><StartsAndWaits class="part" :status="status" /></template>
        <template #cadence><CadenceGrid class="part" :status="status" /></template>
        <template #holds><HoldList class="part" /></template>
        <template #budget><BudgetTab class="part" :status="status" /></template>
        <template #laptop><LaptopTab class="part" :laptop="status.laptop" /></template>
      </UiTabs>
    </template>
  </SectionPage>
</template>

<style scoped>
.parts > :deep([role='tablist']) {
  padding-left: calc(var(--gutter) - 10px);
  overflow: auto hidden;
  white-space: nowrap;
  scrollbar-width: none;
}
.part {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr));
  align-items: start;
  gap: 12px;
  padding: 14px 14px 20px var(--gutter);
}
</style>
