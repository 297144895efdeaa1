<script setup lang="ts">
import { Download, Tag } from '@lucide/vue';
import { computed, defineAsyncComponent, ref } from 'vue';
import type { Range } from '#contract/cost.ts';
import { desktop } from '../../bridge.ts';
import { useNavigation } from '../../shell/navigation.ts';
import RepoSelector from '../../shell/RepoSelector.vue';
import SectionPage from '../../shell/SectionPage.vue';
import { useOverlays } from '../../ui/overlays/store.ts';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { editPrices } from './dialogs.ts';
import { TABS } from './tabs.ts';
import UseReport from './UseReport.vue';

const ModelRanks = defineAsyncComponent(() => import('./ModelRanks.vue'));

const navigation = useNavigation();
const overlays = useOverlays();
const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'cost');
const range = remembered<Range>('cost.range', 'month');
const repo = ref<string>();

async function save(): Promise<void> {
  if (await desktop('saveUsage', { range: range.value, repo: repo.value }))
    overlays.toast('Saved the usage.');
}
</script>

<template>
  <SectionPage status="An estimate at list prices, not a bill">
    <template #actions>
      <RepoSelector v-model="repo" />
      <UiButton :icon="Tag" :action="editPrices">Prices</UiButton>
      <UiButton v-if="tab !== 'models'" :icon="Download" tip="Each request in the chosen range" :action="save"
        >Export CSV</UiButton
      >
    </template>
    <UiTabs
      class="parts"
      label="Cost"
      :tabs="[...TABS]"
      :model-value="tab"
      @update:model-value="navigation.go('cost', { tab: $event })"
    >
      <template #cost
        ><UseReport v-model:range="range" class="report" measure="cost" :repo="repo"
      /></template>
      <template #tokens
        ><UseReport v-model:range="range" class="report" measure="tokens" :repo="repo"
      /></template>
      <template #models><ModelRanks class="report" :repo="repo" /></template>
    </UiTabs>
  </SectionPage>
</template>

<style scoped>
.parts > :deep([role='tablist']) {
  padding-left: calc(var(--gutter) - 10px);
}
.parts :deep(.report) {
  flex: 1 0 auto;
  padding: 14px 14px 20px var(--gutter);
}
</style>
