<script setup lang="ts">
import { LayoutGrid, PanelBottom, SquareArrowOutUpRight } from '@lucide/vue';
import { computed } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { runMenu } from '../actions.ts';
import { runLook, runName } from '../looks.ts';
import { useNavigation } from '../navigation.ts';
import { useOverview } from '../overview.ts';
import { describeTask } from '../questions.ts';
import { popOut } from './pop-out.ts';
import TerminalView from './TerminalView.vue';

const overview = useOverview();
const navigation = useNavigation();
/** Oldest first, so that neither a new run nor a change of state moves a tile. */
const runs = computed(() =>
  overview.liveRuns.filter(({ state }) => state !== 'queued').toSorted((a, b) => a.createdAt - b.createdAt),
);
</script>

<template>
  <h1 class="unseen">All terminals</h1>
  <div v-if="runs.length > 0" class="scroll grid" :style="{ '--columns': Math.ceil(Math.sqrt(runs.length)) }">
    <article v-for="run in runs" :key="run.id" class="tile" :class="run.state" :aria-label="runName(run)">
      <div class="row head">
        <strong class="truncate">{{ runName(run) }}</strong>
        <UiPill :look="runLook(run)" />
        <span class="grow truncate muted small">{{ run.why }}</span>
        <UiButton
          kind="quiet"
          small
          :icon="PanelBottom"
          label="Dock"
          :action="() => navigation.dockRun(run.id, true)"
        />
        <UiButton
          kind="quiet"
          small
          :icon="SquareArrowOutUpRight"
          label="Pop out"
          :action="() => popOut(run)"
        />
        <UiMenuButton small :menu="runMenu(run)" />
      </div>
      <TerminalView :id="run.id" />
    </article>
  </div>
  <UiEmpty
    v-else
    :icon="LayoutGrid"
    title="No live runs"
    text="Each live run's terminal shows here, side by side."
  >
    <UiButton :disabled="overview.withoutRepo" :action="() => describeTask()">Start a run</UiButton>
  </UiEmpty>
</template>

<style scoped>
.grid {
  --gutter: 12px;
  display: grid;
  /* As near a square as the width allows. */
  grid-template-columns: repeat(auto-fit, minmax(min(100%, max(440px, 100% / var(--columns) - 8px)), 1fr));
  grid-auto-rows: minmax(240px, 1fr);
  gap: 8px;
  padding: 8px;
}
.tile {
  display: flex;
  flex-direction: column;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--frame);
  color: var(--text);
  color-scheme: dark;
}
.needs-you {
  border-color: var(--amber-fill);
}
.tile:focus-within {
  outline: 2px solid var(--blue);
}
.head {
  flex: none;
  gap: 6px;
  height: 34px;
  padding: 2px 6px 0 var(--gutter);
}
</style>
