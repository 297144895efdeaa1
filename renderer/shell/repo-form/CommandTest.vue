<script setup lang="ts">
import { Play } from '@lucide/vue';
import { defineAsyncComponent, ref, shallowRef, watch } from 'vue';
import { trialTerminal, type TrialResult } from '#contract/repos.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import { useJob } from './job.ts';
import JobProgress from './JobProgress.vue';
import type { Commands } from './options.ts';

const TerminalView = defineAsyncComponent(() => import('../terminal/TerminalView.vue'));

const { commands, test } = defineProps<{
  commands: Commands;
  test: (input: Commands & { job: string }) => Promise<TrialResult>;
}>();
const { id, progress, run, cancel } = useJob();
const { problem, perform } = useTask();
const outcome = shallowRef<TrialResult | null>(null);
const hasRun = ref(false);

async function start(): Promise<void> {
  const tried = JSON.stringify(commands);
  [outcome.value, hasRun.value] = [null, true];
  const result = await run((job) => test({ ...commands, job }));
  if (tried === JSON.stringify(commands)) outcome.value = result;
}

// A result belongs to the commands that were tested.
watch(
  () => JSON.stringify(commands),
  () => (outcome.value = null),
);
</script>

<template>
  <JobProgress v-if="progress" :progress="progress" :cancel="cancel" />
  <div v-else class="row">
    <UiButton
      :icon="Play"
      :disabled="commands.setup || commands.verify ? null : 'Give a command first.'"
      :action="() => perform(start)"
      >Test</UiButton
    >
    <span class="muted small">Runs them as a verification would, on a clean checkout.</span>
  </div>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiNotice v-else-if="outcome" :tone="outcome.result === 'failed' ? 'bad' : 'neutral'">{{
    outcome.why
  }}</UiNotice>
  <div v-if="hasRun && !problem" class="card output"><TerminalView :id="trialTerminal(id)" :key="id" /></div>
</template>

<style scoped>
.output {
  display: flex;
  flex: none;
  height: 160px;
  overflow: hidden;
}
</style>
