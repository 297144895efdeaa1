<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed, defineAsyncComponent } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import SectionPage from '../../shell/SectionPage.vue';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { counted } from '../../ui/words.ts';
import AgentActivity from './AgentActivity.vue';
import { editRole } from './dialogs.ts';
import RoleCard from './RoleCard.vue';
import { TABS } from './tabs.ts';

const AgentLogs = defineAsyncComponent(() => import('./AgentLogs.vue'));
const ClisAndGateways = defineAsyncComponent(() => import('./ClisAndGateways.vue'));

const navigation = useNavigation();
const { data, problem } = useLiveView('agents', () => ({}));
const { data: found } = useLiveView('backends', () => ({}));

const agents = computed(() => data.value?.rows ?? []);
const backends = computed(() => found.value?.rows ?? []);
const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'agents');
const status = computed(() => {
  const working = agents.value.filter(({ runs }) => runs.some(({ state }) => state === 'working'));
  return data.value ? `${working.length} of ${counted(agents.value.length, 'role')} working` : '';
});
</script>

<template>
  <SectionPage :status="status">
    <template #actions>
      <UiButton :icon="Plus" :action="() => editRole(null)">Add a role</UiButton>
    </template>
    <UiNotice v-if="problem">{{ problem }}</UiNotice>
    <UiTabs
      class="parts"
      label="Agents"
      :tabs="[...TABS]"
      :model-value="tab"
      @update:model-value="navigation.go('agents', { tab: $event })"
    >
      <template #agents>
        <div class="cards">
          <RoleCard v-for="agent in agents" :key="agent.id" :agent="agent" :backends="backends" />
        </div>
      </template>
      <template #activity><AgentActivity v-if="data" :agents="agents" /></template>
      <template #logs><AgentLogs :roles="agents.map(({ id }) => id)" /></template>
      <template #clis><ClisAndGateways :backends="backends" /></template>
    </UiTabs>
  </SectionPage>
</template>

<style scoped>
.parts > :deep([role='tablist']) {
  padding-left: calc(var(--gutter) - 10px);
  overflow-x: auto;
  overflow-y: hidden;
  white-space: nowrap;
  scrollbar-width: none;
}
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr));
  gap: 12px;
  padding: 14px 14px 20px var(--gutter);
}
</style>
