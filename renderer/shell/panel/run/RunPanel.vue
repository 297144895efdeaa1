<script setup lang="ts">
import { onlyReads } from '#contract/recipes.ts';
import { computed, defineAsyncComponent } from 'vue';
import UiNotice from '../../../ui/UiNotice.vue';
import UiTabs from '../../../ui/UiTabs.vue';
import { useLiveView } from '../../live-view.ts';
import type { RunTab } from '../../navigation.ts';
import PanelHead from '../PanelHead.vue';
import { useLiveDiff } from './live-diff.ts';
import RunHead from './RunHead.vue';
import RunHistory from './RunHistory.vue';
import RunPlan from './RunPlan.vue';
import RunTests from './RunTests.vue';

const RunChat = defineAsyncComponent(() => import('./RunChat.vue'));
const RunChanges = defineAsyncComponent(() => import('./RunChanges.vue'));
const RunLog = defineAsyncComponent(() => import('../../terminal/RunLog.vue'));
const TerminalView = defineAsyncComponent(() => import('../../terminal/TerminalView.vue'));

const TABS: { id: RunTab; label: string }[] = [
  { id: 'chat', label: 'Chat' },
  { id: 'terminal', label: 'Terminal' },
  { id: 'plan', label: 'Plan' },
  { id: 'diff', label: 'Changes' },
  { id: 'tests', label: 'Tests' },
  { id: 'log', label: 'Log' },
  { id: 'history', label: 'History' },
];

const { id } = defineProps<{ id: string }>();
const tab = defineModel<RunTab>('tab', { required: true });
const { data, problem } = useLiveView('run', () => ({ run: id }));
const run = computed(() => data.value?.meta ?? null);
/** A review changes and verifies nothing. */
const tabs = computed(() =>
  run.value && onlyReads(run.value.outcome) ? TABS.filter(({ id }) => id !== 'diff' && id !== 'tests') : TABS,
);
const live = useLiveDiff(run, () => tab.value === 'diff');
</script>

<template>
  <template v-if="run">
    <RunHead v-model:tab="tab" :run="run" :seen-sha="live.diff.value?.headSha ?? null" />
    <UiTabs v-model="tab" label="Run details" :tabs="tabs">
      <template #chat><RunChat :run="run" /></template>
      <template #terminal><TerminalView :id="id" /></template>
      <template #plan><RunPlan :plan="run.plan" /></template>
      <template #diff><RunChanges :run="run" :live="live" @sent="tab = 'chat'" /></template>
      <template #tests><RunTests :run="run" /></template>
      <template #log><RunLog :run="id" /></template>
      <template #history><RunHistory :run="run" /></template>
    </UiTabs>
  </template>
  <PanelHead v-else :caption="`Run ${id}`">
    <UiNotice v-if="data || problem">{{ problem ?? 'Skep has no run with this id.' }}</UiNotice>
  </PanelHead>
</template>
