<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed, defineAsyncComponent, ref } from 'vue';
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
import { isRuledOut } from './roles.ts';
import { TABS } from './tabs.ts';

const AgentLogs = defineAsyncComponent(() => import('./AgentLogs.vue'));
const ClisAndGateways = defineAsyncComponent(() => import('./ClisAndGateways.vue'));

const navigation = useNavigation();
const { data, problem } = useLiveView('agents', () => ({}));
const { data: found } = useLiveView('backends', () => ({}));

const agents = computed(() => data.value?.rows ?? []);
const inPlay = computed(() => agents.value.filter((agent) => !isRuledOut(agent)));
const ruledOut = computed(() => agents.value.filter(isRuledOut).toSorted((a, b) => a.opensAt! - b.opensAt!));
const openings = computed(() =>
  [...new Set(ruledOut.value.map(({ opensAt }) => opensAt))].map((level) => {
    const roles = ruledOut.value.filter(({ opensAt }) => opensAt === level).map(({ id }) => id);
    return `Level ${level} opens ${roles.join(', ')}.`;
  }),
);
const isUnfolded = ref(false);
const backends = computed(() => found.value?.rows ?? []);
const tab = computed(() => TABS.find(({ id }) => id === navigation.query.tab)?.id ?? 'agents');
const status = computed(() => {
  const working = agents.value.filter(({ runs }) => runs.some(({ state }) => state === 'working'));
  return data.value ? `${working.length} of ${counted(inPlay.value.length, 'role')} working` : '';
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
          <RoleCard v-for="agent in inPlay" :key="agent.id" :agent="agent" :backends="backends" />
        </div>
        <details v-if="ruledOut.length > 0" @toggle="isUnfolded = $event.newState === 'open'">
          <summary>
            <strong>{{ counted(ruledOut.length, 'role') }} for higher levels</strong>
            <span class="muted small openings"
              >{{ openings.join(' ') }} You can still start any of them yourself.</span
            >
          </summary>
          <div v-if="isUnfolded" class="cards">
            <RoleCard v-for="agent in ruledOut" :key="agent.id" :agent="agent" :backends="backends" />
          </div>
        </details>
      </template>
      <template #activity><AgentActivity v-if="data" :agents="[...inPlay, ...ruledOut]" /></template>
      <template #logs
        ><AgentLogs :roles="agents.flatMap(({ id, backend }) => (backend ? id : []))"
      /></template>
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
summary {
  margin: 0 14px 6px var(--gutter);
}
.openings {
  display: block;
  margin-top: 2px;
}
details {
  padding-bottom: 14px;
}
.cards {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr));
  gap: 12px;
  padding: 14px 14px 20px var(--gutter);
}
</style>
