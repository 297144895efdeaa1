<script setup lang="ts">
import { ChevronDown, PanelRight, Search, SquareArrowOutUpRight } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import type { RunRow } from '#contract/runs.ts';
import { remembered } from '../../ui/remembered.ts';
import UiButton from '../../ui/UiButton.vue';
import UiResizer from '../../ui/UiResizer.vue';
import { runCommands } from '../actions.ts';
import { useLiveView } from '../live-view.ts';
import { useNavigation } from '../navigation.ts';
import { popOut } from './pop-out.ts';
import TerminalHead from './TerminalHead.vue';
import TerminalView from './TerminalView.vue';

const { request } = defineProps<{ request: { run: string; focus: boolean } }>();
const navigation = useNavigation();
const height = remembered<number>('dock.height', 360);
const view = useTemplateRef<InstanceType<typeof TerminalView>>('view');
const { data } = useLiveView('run', () => ({ run: request.run }));

const run = computed(() => (data.value?.meta?.id === request.run ? data.value.meta : null));
const next = computed(
  () => run.value && runCommands(run.value).find(({ id }) => ['answer', 'review', 'retry'].includes(id)),
);

async function undock(docked: RunRow): Promise<void> {
  await popOut(docked);
  navigation.dock = null;
}

function showDetails({ id, pull }: RunRow): void {
  if (pull) navigation.showItem(pull, 'diff');
  else navigation.showRun(id, 'chat');
}
</script>

<template>
  <section class="dock" aria-label="Docked terminal" :style="{ height: `${height}px` }">
    <UiResizer v-model="height" label="Terminal height" edge="top" :min="140" :max="1200" />
    <TerminalHead :run="run">
      <template v-if="run">
        <UiButton
          v-if="next"
          small
          :kind="run.state === 'needs-you' ? 'attention' : 'plain'"
          :disabled="next.disabled"
          :action="next.run"
          >{{ next.label }}</UiButton
        >
        <UiButton small :icon="PanelRight" :action="() => showDetails(run!)">{{
          run.pull ? 'Pull request' : 'Details'
        }}</UiButton>
        <UiButton small :icon="SquareArrowOutUpRight" :action="() => undock(run!)">Pop out</UiButton>
      </template>
      <template #end>
        <UiButton kind="quiet" small :icon="Search" label="Find" :action="() => view?.find()" />
        <UiButton
          kind="quiet"
          small
          :icon="ChevronDown"
          label="Hide terminal"
          :action="() => (navigation.dock = null)"
        />
      </template>
    </TerminalHead>
    <TerminalView :id="request.run" :key="request.run" ref="view" :focus-on="request.focus && request" />
  </section>
</template>

<style scoped>
.dock {
  position: relative;
  display: flex;
  flex-direction: column;
  border-top: 1px solid var(--line);
}
</style>
