<script setup lang="ts">
import { CirclePlay } from '@lucide/vue';
import type { ViewParams } from '#contract/index.ts';
import { openRun, runMenu } from '../../shell/actions.ts';
import LeadButton from '../../shell/LeadButton.vue';
import { usePagedView } from '../../shell/live-view.ts';
import { runLook } from '../../shell/looks.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { formatCost } from '../../shell/pulse-words.ts';
import { describeTask } from '../../shell/questions.ts';
import WaitEnd from '../../shell/WaitEnd.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiPill from '../../ui/UiPill.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortRef } from '../../ui/words.ts';

const { filter } = defineProps<{ filter: ViewParams<'runs'> }>();
const navigation = useNavigation();
const overview = useOverview();

const { page, filterKey, problem, reach } = usePagedView('runs', () => filter);
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!page" label="Reading runs" />
  <UiTable
    v-else-if="page.total > 0"
    :key="filterKey"
    class="runs"
    label="Runs"
    :page="page"
    :is-open="(run) => navigation.isShown(run.id)"
    :menu="runMenu"
    @open="openRun"
    @reach="reach"
  >
    <template #head>
      <div role="columnheader" class="state">State</div>
      <div role="columnheader">Run</div>
      <div role="columnheader" class="roomy">Agent</div>
      <div role="columnheader" class="roomy end">Cost</div>
      <div role="columnheader" class="roomy end">Started</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell" class="row state"><UiPill :look="runLook(row)" /></div>
      <div role="gridcell" class="grow">
        <div class="truncate title">{{ row.title }}</div>
        <div class="truncate muted small">
          {{ shortRef(row.item ?? row.repo) }} · {{ row.pulse.tool ?? row.why
          }}<WaitEnd v-if="row.state === 'queued'" :run="row.id" />
        </div>
      </div>
      <div role="gridcell" class="roomy truncate muted small">{{ row.role }} · {{ row.backend }}</div>
      <div role="gridcell" class="roomy end muted small numeric">{{ formatCost(row.pulse) }}</div>
      <div role="gridcell" class="roomy end muted small numeric"><UiTime :at="row.createdAt" ago /></div>
      <div role="gridcell" class="row actions">
        <LeadButton :row="row" :tabindex="tabindex" />
        <UiMenuButton :menu="runMenu(row)" :tabindex="tabindex" />
      </div>
    </template>
  </UiTable>
  <UiEmpty
    v-else-if="overview.counts.runs > 0"
    :icon="CirclePlay"
    title="No run matches"
    text="Try other words, another state or fewer filters."
  >
    <UiButton :action="() => navigation.go('runs')">Show all</UiButton>
  </UiEmpty>
  <UiEmpty
    v-else
    :icon="CirclePlay"
    title="No runs yet"
    text="A run starts when you press Fix on an issue or describe a task."
  >
    <UiButton kind="primary" :disabled="overview.withoutRepo" :action="() => describeTask()"
      >Describe a task</UiButton
    >
    <UiButton :action="() => navigation.go('activity')">Go to Activity</UiButton>
  </UiEmpty>
</template>

<style scoped>
.runs {
  --columns: 96px minmax(0, 1fr) 160px 72px 64px 116px;
}
.title {
  font-weight: 480;
}
.end {
  text-align: end;
}
.actions {
  justify-content: end;
  gap: 4px;
}
@container page (width < 800px) {
  .runs {
    --columns: 96px minmax(0, 1fr) 104px;
  }
  .roomy {
    display: none;
  }
}
@container page (width < 480px) {
  .runs {
    --columns: minmax(0, 1fr) auto;
  }
  .state {
    display: none;
  }
}
</style>
