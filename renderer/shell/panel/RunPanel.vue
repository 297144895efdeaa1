<script setup lang="ts">
import { FolderOpen, SquareTerminal, Upload } from '@lucide/vue';
import { computed, defineAsyncComponent } from 'vue';
import { call, desktop } from '../../bridge.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { approveRun, runCommands, runMenu } from '../actions.ts';
import { useLiveView } from '../live-view.ts';
import { RUN_LOOKS } from '../looks.ts';
import { useNavigation, type RunTab } from '../navigation.ts';
import DiffTab from './DiffTab.vue';
import MovedNotice from './MovedNotice.vue';
import PanelHead from './PanelHead.vue';
import { usePinnedDiff } from './pinned-diff.ts';
import RunHistory from './RunHistory.vue';
import VerificationResult from './VerificationResult.vue';

const TerminalView = defineAsyncComponent(() => import('../terminal/TerminalView.vue'));

const TABS: { id: RunTab; label: string }[] = [
  { id: 'terminal', label: 'Terminal' },
  { id: 'diff', label: 'Changes' },
  { id: 'verification', label: 'Verification' },
  { id: 'history', label: 'History' },
];

const { id } = defineProps<{ id: string }>();
const tab = defineModel<RunTab>('tab', { required: true });
const navigation = useNavigation();
const { data, problem } = useLiveView('run', () => ({ run: id }));
const run = computed(() => data.value?.meta ?? null);

const pinned = usePinnedDiff(
  () => run.value?.headSha ?? null,
  () => tab.value === 'diff',
  () => call('runs.diff', { run: id }),
);
const { diff } = pinned;

const commands = computed(() => (run.value ? runCommands(run.value) : []));
const inReview = computed(() => commands.value.some((command) => command.id === 'review'));
const buttons = computed(() => commands.value.filter((command) => command.id !== 'review'));
</script>

<template>
  <template v-if="run">
    <PanelHead
      :caption="`Run ${run.id} · ${run.item ?? run.repo}`"
      :title="run.title"
      :look="RUN_LOOKS[run.state]"
      :why="inReview ? undefined : run.why"
      :menu="runMenu(run)"
    >
      <template #actions>
        <UiButton
          v-if="inReview"
          kind="attention"
          :icon="Upload"
          :disabled="diff ? null : 'Look at the changes first.'"
          :action="() => approveRun(id, diff!.headSha)"
        >
          Push anyway
        </UiButton>
        <UiButton
          v-for="(command, index) in buttons"
          :key="command.id"
          :kind="index === 0 && run.state === 'needs-you' && !inReview ? 'attention' : 'plain'"
          :icon="command.icon"
          :disabled="command.disabled"
          :action="command.run"
        >
          {{ command.label }}
        </UiButton>
        <UiButton
          v-if="run.workspace && !inReview"
          :icon="FolderOpen"
          :action="() => desktop('showWorkspace', { run: id })"
          >Show workspace</UiButton
        >
      </template>
      <UiNotice v-if="inReview" tone="attention">
        <strong>Nothing has been pushed.</strong>
        <ul aria-label="Concerns">
          <li v-for="({ path, detail }, index) in run.concerns" :key="index">
            <code v-if="path && !detail.includes(path)">{{ path }}: </code>{{ detail }}
          </li>
        </ul>
      </UiNotice>
      <UiNotice v-if="run.keptWork" tone="neutral"
        ><strong>Work is kept.</strong> {{ run.keptWork }}</UiNotice
      >
      <MovedNotice :pinned="pinned" />
    </PanelHead>
    <UiTabs v-model="tab" label="Run details" :tabs="TABS">
      <template #terminal>
        <!-- A terminal has one size, so it shows in one place. -->
        <UiEmpty
          v-if="navigation.dock?.run === id"
          :icon="SquareTerminal"
          title="Docked below"
          text="This run's terminal is in the dock."
        >
          <UiButton :action="() => (navigation.dock = null)">Show it here</UiButton>
        </UiEmpty>
        <TerminalView v-else :id="id" />
      </template>
      <template #diff
        ><DiffTab
          :pinned="pinned"
          when-empty="A diff shows here once the agent has ended a turn with a commit."
      /></template>
      <template #verification>
        <div class="padded">
          <VerificationResult :verification="run.verification" :head-sha="run.headSha" />
        </div>
      </template>
      <template #history><RunHistory :run="run" /></template>
    </UiTabs>
  </template>
  <PanelHead v-else :caption="`Run ${id}`">
    <UiNotice v-if="data || problem">{{ problem ?? 'Skep has no run with this id.' }}</UiNotice>
  </PanelHead>
</template>
