<script setup lang="ts">
import { Keyboard } from '@lucide/vue';
import { computed, defineAsyncComponent } from 'vue';
import { useAway } from '../../shell/away.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { notificationsCommand as notifications } from '../../shell/notifications/command.ts';
import { useOverview } from '../../shell/overview.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { counted, formatCount } from '../../ui/words.ts';
import { showKeys } from './keys.ts';
import ShelfTab from './ShelfTab.vue';
import { TABS } from './tabs.ts';

const ApprovalsTab = defineAsyncComponent(() => import('./approvals/ApprovalsTab.vue'));
const AwayCard = defineAsyncComponent(() => import('./AwayCard.vue'));
const IncidentsTab = defineAsyncComponent(() => import('./IncidentsTab.vue'));

const away = useAway();
const navigation = useNavigation();
const overview = useOverview();
const { data: approvals } = useLiveView('approvals', () => ({ limit: 1 }));

const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'waiting');
const tabs = computed(() => {
  const waiting: Record<string, number | undefined> = {
    approvals: approvals.value?.meta.total,
    incidents: overview.summary!.inbox.kinds.incident,
  };
  return TABS.map(({ id, label }) => ({ id, label, needsYou: waiting[id] }));
});
const status = computed(() => {
  const { waiting, snoozed } = overview.summary!.inbox;
  return `${counted(waiting, 'needs', 'need')} you${snoozed > 0 ? ` · ${formatCount(snoozed)} snoozed` : ''}`;
});
</script>

<template>
  <SectionPage :status="status">
    <template #actions>
      <UiButton
        kind="quiet"
        :icon="notifications.icon"
        :label="notifications.label"
        :action="notifications.run"
      />
      <UiButton kind="quiet" :icon="Keyboard" label="Keys" tip="Press ? for the keys" :action="showKeys" />
    </template>
    <div v-if="away.since > 0" class="report"><AwayCard /></div>
    <UiTabs
      class="parts"
      label="Inbox"
      :tabs="tabs"
      :model-value="tab"
      @update:model-value="navigation.refine({ tab: $event })"
    >
      <template #waiting><ShelfTab shelf="waiting" /></template>
      <template #approvals><ApprovalsTab /></template>
      <template #incidents><IncidentsTab /></template>
      <template #snoozed><ShelfTab shelf="snoozed" /></template>
    </UiTabs>
  </SectionPage>
</template>

<style scoped>
.report {
  padding: 0 14px 0 var(--gutter);
}
.parts > :deep([role='tablist']) {
  padding-left: calc(var(--gutter) - 10px);
}
</style>
