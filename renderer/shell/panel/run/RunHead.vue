<script setup lang="ts">
import { ChevronDown, FolderOpen, GitPullRequestArrow, Maximize2, Minimize2, Upload } from '@lucide/vue';
import { computed } from 'vue';
import type { RunDetail } from '#contract/runs.ts';
import { openMenu } from '../../../ui/overlays/menu.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import { approveRun, restartCommand, runCommands, runMenu } from '../../actions.ts';
import { runLook } from '../../looks.ts';
import { useNavigation, type RunTab } from '../../navigation.ts';
import RunLine from '../../RunLine.vue';
import WaitEnd from '../../WaitEnd.vue';
import PanelHead from '../PanelHead.vue';
import RefusedHosts from './RefusedHosts.vue';
import RunActivity from './RunActivity.vue';
import { workspaceMenu } from './workspace-menu.ts';

const { run, seenSha } = defineProps<{
  run: RunDetail;
  /** The commit whose diff has been shown. */
  seenSha: string | null;
}>();
const tab = defineModel<RunTab>('tab', { required: true });
const navigation = useNavigation();

const commands = computed(() => runCommands(run));
const pull = computed(() => (run.outcome === 'review' ? run.item : run.pull));
const inReview = computed(() => commands.value.some(({ id }) => id === 'review'));
/** These lead to a tab here, so they are buttons only while the owner is needed on another. */
const TAB_OF: Partial<Record<string, RunTab>> = { watch: 'terminal', answer: 'chat', review: 'diff' };
const summons = computed(() => {
  const first = run.state === 'needs-you' ? commands.value[0] : undefined;
  const target = first && TAB_OF[first.id];
  return target && target !== tab.value ? { label: first.label, target } : null;
});
const buttons = computed(() =>
  [restartCommand(run) ?? [], commands.value.filter(({ id }) => !TAB_OF[id])].flat(),
);
</script>

<template>
  <PanelHead
    :caption="`${run.item ?? run.repo} · ${run.role} · ${run.backend} · ${run.id}`"
    :title="run.title"
    :look="runLook(run)"
    :why="inReview ? undefined : run.why"
    :menu="runMenu(run)"
  >
    <template v-if="!navigation.narrow" #tools>
      <UiButton
        kind="quiet"
        :icon="navigation.expanded ? Minimize2 : Maximize2"
        :label="navigation.expanded ? 'Show beside the page' : 'Fill the page'"
        :action="() => (navigation.expanded = !navigation.expanded)"
      />
    </template>
    <template v-if="run.state === 'queued'" #why><WaitEnd :key="run.id" :run="run.id" /></template>
    <template #status>
      <RunActivity v-if="run.state === 'working'" :pulse="run.pulse" :plan="run.plan" />
      <RunLine :pulse="run.pulse" :since="run.createdAt" :until="run.endedAt" />
    </template>
    <template #actions>
      <UiButton v-if="summons" kind="attention" :action="() => (tab = summons!.target)">{{
        summons.label
      }}</UiButton>
      <UiButton
        v-else-if="inReview"
        kind="attention"
        :icon="Upload"
        :disabled="seenSha && seenSha === run.headSha ? null : 'Look at the changes first.'"
        :action="() => approveRun(run.id, seenSha!)"
        >{{ run.concerns.length > 0 ? 'Push anyway' : 'Approve push' }}</UiButton
      >
      <UiButton
        v-if="pull"
        :icon="GitPullRequestArrow"
        :action="() => navigation.showItem(pull!, run.outcome === 'review' ? 'review' : 'diff')"
        >Pull request</UiButton
      >
      <UiButton
        v-if="run.workspace"
        :icon="FolderOpen"
        aria-haspopup="menu"
        :action="(event) => openMenu(event, workspaceMenu(run))"
        >Open workspace<ChevronDown
      /></UiButton>
      <UiButton
        v-for="command in buttons"
        :key="command.label"
        :icon="command.icon"
        :disabled="command.disabled"
        :action="command.run"
        >{{ command.label }}</UiButton
      >
    </template>
    <UiNotice v-if="inReview" tone="attention">
      <strong>Nothing has been pushed.</strong>
      <ul v-if="run.concerns.length > 0" aria-label="Concerns">
        <li v-for="({ path, detail }, index) in run.concerns" :key="index">
          <code v-if="path && !detail.includes(path)">{{ path }}: </code>{{ detail }}
        </li>
      </ul>
    </UiNotice>
    <UiNotice v-if="run.keptWork" tone="neutral"><strong>Work is kept.</strong> {{ run.keptWork }}</UiNotice>
    <RefusedHosts v-if="run.refusedHosts.length > 0" :run="run" />
  </PanelHead>
</template>
