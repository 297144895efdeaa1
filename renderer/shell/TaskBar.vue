<script setup lang="ts">
import { Clock, LayoutGrid, Plus } from '@lucide/vue';
import { computed } from 'vue';
import type { RunRow } from '#contract/runs.ts';
import { menuListeners } from '../ui/overlays/menu.ts';
import { vTip } from '../ui/overlays/tip.ts';
import UiButton from '../ui/UiButton.vue';
import { formatCount } from '../ui/words.ts';
import { runMenu } from './actions.ts';
import { runLook, runName } from './looks.ts';
import { useNavigation } from './navigation.ts';
import { useOverview } from './overview.ts';
import { describeTask } from './questions.ts';
import { useGrid } from './terminal/grid.ts';

const grid = useGrid();
const overview = useOverview();
const navigation = useNavigation();
const started = computed(() => overview.liveRuns.filter(({ state }) => state !== 'queued'));
const queued = computed(() => overview.summary?.runs.queued ?? 0);

function toggle(run: RunRow): void {
  if (navigation.dock?.run === run.id) navigation.dock = null;
  else navigation.dockRun(run.id, true);
}
</script>

<template>
  <footer class="row bar" aria-label="Taskbar" data-landmark>
    <div class="row grow tabs">
      <button
        v-for="run in started"
        :key="run.id"
        v-tip="`${runLook(run).label}: ${run.title}`"
        type="button"
        class="row tab small inset-focus"
        :class="`tone-${runLook(run).tone}`"
        :aria-pressed="navigation.dock?.run === run.id"
        :aria-description="runLook(run).label"
        v-on="menuListeners(() => runMenu(run))"
        @click="toggle(run)"
      >
        <component :is="runLook(run).icon" class="toned" />
        <span class="truncate">{{ runName(run) }}</span>
        <span v-if="run.state !== 'working' || run.pulse.stalled" class="toned state" aria-hidden="true">{{
          runLook(run).label
        }}</span>
      </button>
      <UiButton
        v-if="queued > 0"
        kind="quiet"
        small
        :icon="Clock"
        :action="() => navigation.go('runs', { filter: 'live' })"
      >
        {{ formatCount(queued) }} queued
      </UiButton>
      <span v-else-if="started.length === 0" class="muted small idle">No live runs</span>
    </div>
    <UiButton
      :kind="grid.isOpen ? 'plain' : 'quiet'"
      small
      :icon="LayoutGrid"
      label="All terminals"
      :aria-pressed="grid.isOpen"
      :action="grid.toggle"
    />
    <UiButton small :icon="Plus" :disabled="overview.withoutRepo" :action="() => describeTask()"
      >New run</UiButton
    >
  </footer>
</template>

<style scoped>
.bar {
  flex: none;
  height: 38px;
  padding: 0 14px;
  border-top: 1px solid var(--line);
  background: var(--frame);
}
.tabs {
  gap: 6px;
  overflow-x: auto;
  scrollbar-width: none;
}
.tab {
  gap: 6px;
  min-width: 96px;
  max-width: 260px;
  height: 26px;
  padding: 0 10px 0 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  color: var(--soft);
  font-weight: 500;
}
.tab svg {
  width: 13px;
  height: 13px;
}
.tab:has(.state) {
  min-width: 170px;
}
.state {
  flex: none;
}
.tab:hover {
  background: var(--hover);
}
.tab[aria-pressed='true'] {
  border-color: var(--track);
  background: var(--chosen);
  color: var(--text);
}
.idle {
  padding-left: 6px;
}
</style>
