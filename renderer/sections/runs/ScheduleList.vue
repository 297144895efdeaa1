<script setup lang="ts">
import { CalendarClock, Plus, Trash2 } from '@lucide/vue';
import prettyMs from 'pretty-ms';
import type { ScheduleRow } from '#contract/recipes.ts';
import { call } from '../../bridge.ts';
import { useLiveView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { usePresence } from '../../ui/presence.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiTime from '../../ui/UiTime.vue';

const navigation = useNavigation();
const overview = useOverview();
const presence = usePresence();
const { data, problem } = useLiveView('schedules', () => ({}));

function timing({ everyMs, nextAt }: ScheduleRow): string {
  const wait = nextAt - presence.now;
  return `every ${prettyMs(everyMs, { verbose: true })} · ${wait < 60_000 ? 'due now' : `next in ${prettyMs(wait, { compact: true })}`}`;
}

function add(): Promise<void> {
  return useOverlays().showDialog(import('./ScheduleDialog.vue'), {});
}
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <div v-else-if="data?.rows.length" class="scroll">
    <ul aria-label="Schedules">
      <li v-for="row in data.rows" :key="row.id" class="row">
        <div class="grow">
          <div class="truncate title">{{ row.title }}</div>
          <div class="muted small wrap">{{ row.repo }} · {{ timing(row) }}</div>
        </div>
        <p class="grow muted small wrap">
          <template v-if="row.last">{{ row.last.result }} · <UiTime :at="row.last.at" ago /></template>
          <template v-else>Not due yet</template>
        </p>
        <div class="row actions">
          <UiButton v-if="row.last?.run" small :action="() => navigation.showRun(row.last!.run!, 'chat')"
            >Show run</UiButton
          >
          <UiButton
            kind="quiet"
            :icon="Trash2"
            :label="`Remove the schedule of ${row.title} in ${row.repo}`"
            :action="() => call('recipes.schedule', { repo: row.repo, recipe: row.recipe, every: null })"
          />
        </div>
      </li>
    </ul>
    <UiButton class="add" :icon="Plus" :action="add">Schedule a recipe</UiButton>
  </div>
  <UiEmpty
    v-else-if="data"
    :icon="CalendarClock"
    title="No schedules"
    text="A recipe can run on a repository every so often, whenever it has new commits."
  >
    <UiButton kind="primary" :disabled="overview.withoutRepo" :action="add">Schedule a recipe</UiButton>
  </UiEmpty>
</template>

<style scoped>
ul {
  border-top: 1px solid var(--line);
}
li {
  gap: 12px;
  min-height: 52px;
  padding: 6px 14px 6px var(--gutter);
  border-bottom: 1px solid var(--line);
}
.title {
  font-weight: 480;
}
.actions {
  justify-content: end;
  width: 108px;
  gap: 4px;
}
.add {
  margin: 12px var(--gutter);
}
</style>
