<script setup lang="ts">
import { ChevronLeft, ChevronRight, Copy, Download, ScrollText } from '@lucide/vue';
import { computed } from 'vue';
import { ROUND_NAMES, type LogRound } from '#contract/logs.ts';
import { desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import FindBox from './FindBox.vue';
import { useLogSearch } from './log-search.ts';
import LogLines from './LogLines.vue';
import { useRunLog } from './run-log.ts';

const { run } = defineProps<{ run: string }>();
const overlays = useOverlays();
const state = useRunLog(() => run);
const { log, lines, problem, isFollowing, show } = state;
const { query, current, result, step } = useLogSearch(() => run, state);
const finding = useTask();
const times = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const page = computed(() => log.value?.page ?? 0);
const round = computed(() => log.value?.rounds.findLast(({ firstPage }) => firstPage <= page.value));
const lastPage = computed(() => (log.value?.rounds ?? []).reduce((sum, { pages }) => sum + pages, -1));

function roundName({ kind, startedAt }: LogRound, index: number): string {
  const name = `${index + 1}. ${kind ? ROUND_NAMES[kind] : 'Output'}`;
  return startedAt === null ? name : `${name} · ${times.format(startedAt)}`;
}

async function find(backwards: boolean): Promise<void> {
  isFollowing.value = false;
  if (!finding.pending.value) await finding.perform(() => step(backwards));
}

async function copy(): Promise<void> {
  await desktop('copy', { text: log.value!.text });
  overlays.toast(round.value!.pages > 1 ? 'Copied this page.' : 'Copied this round.');
}

async function save(): Promise<void> {
  if (await desktop('saveLog', { run })) overlays.toast('Saved the whole log.');
}
</script>

<template>
  <div class="log">
    <UiNotice v-if="problem ?? finding.problem.value" class="note">{{
      problem ?? finding.problem.value
    }}</UiNotice>
    <template v-if="log && round">
      <div class="row tools">
        <select
          class="text-box small"
          aria-label="Round"
          :value="round.firstPage"
          @change="show(Number(($event.target as HTMLSelectElement).value))"
        >
          <option v-for="(each, index) in log.rounds" :key="index" :value="each.firstPage">
            {{ roundName(each, index) }}
          </option>
        </select>
        <div v-if="lastPage > 0" class="row group">
          <UiButton
            kind="quiet"
            small
            :icon="ChevronLeft"
            label="Earlier"
            :disabled="page > 0 ? null : 'The log begins here.'"
            :action="() => show(page - 1)"
          />
          <span v-if="round.pages > 1" class="muted small numeric"
            >Page {{ page - round.firstPage + 1 }} of {{ round.pages }}</span
          >
          <UiButton
            kind="quiet"
            small
            :icon="ChevronRight"
            label="Later"
            :disabled="page < lastPage ? null : 'The log ends here.'"
            :action="() => show(page + 1)"
          />
        </div>
        <FindBox
          v-model="query"
          class="find"
          label="Find in the log"
          :result="result"
          :pending="finding.pending.value"
          :step="find"
        />
        <div class="row group">
          <UiButton
            kind="quiet"
            small
            :icon="Copy"
            :label="round.pages > 1 ? 'Copy this page' : 'Copy this round'"
            :action="copy"
          />
          <UiButton kind="quiet" small :icon="Download" label="Export the whole log" :action="save" />
        </div>
      </div>
      <UiNotice v-if="log.isTrimmed && page === 0" tone="neutral" class="note">
        This log grew too large, so its beginning was not kept.
      </UiNotice>
      <LogLines
        :key="page"
        :lines="lines"
        :query="query"
        :current="current"
        :follows="isFollowing"
        @scrolled="isFollowing = $event && page === lastPage"
      />
    </template>
    <UiEmpty
      v-else-if="log"
      :icon="ScrollText"
      title="No log"
      text="What this run prints is kept here. Old logs are removed after the time set in Settings."
    />
  </div>
</template>

<style scoped>
.log {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
}
.tools {
  flex: none;
  flex-wrap: wrap;
  gap: 6px 8px;
  padding: 8px 14px 8px var(--gutter);
  border-bottom: 1px solid var(--line);
}
select {
  max-width: 100%;
}
.group {
  gap: 2px;
}
.find {
  flex: 1 1 220px;
}
.note {
  margin: 8px 14px 0 var(--gutter);
}
</style>
