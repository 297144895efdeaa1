<script setup lang="ts">
import { FileDiff, PackageOpen, Send, Trash2 } from '@lucide/vue';
import type { UnshippedRow } from '#contract/deliveries.ts';
import { call } from '../../bridge.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { askFirst } from '../../shell/questions.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTable from '../../ui/UiTable.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortRef } from '../../ui/words.ts';

const navigation = useNavigation();
const overlays = useOverlays();
const { page, problem, reach } = usePagedView('unshipped', () => ({}));

function show({ id }: UnshippedRow): void {
  navigation.showRun(id, 'diff');
}

async function ship({ id, title }: UnshippedRow): Promise<void> {
  await call('runs.ship', { run: id });
  overlays.toast(`“${title}” is being verified. Its pull request follows.`);
}

function discard({ id, title, holds }: UnshippedRow): Promise<void> {
  return askFirst({
    title: 'Discard this work?',
    description: `“${title}” holds ${holds}. Whatever was never pushed is lost. This cannot be undone.`,
    confirm: 'Discard work',
    submit: () => call('runs.discard', { run: id }),
  });
}

function menuOf(work: UnshippedRow): Menu {
  return {
    label: `Actions for ${work.title}`,
    commands: [
      { label: 'Ship', icon: Send, disabled: work.obstacle, run: () => ship(work) },
      { label: 'See changes', icon: FileDiff, run: () => show(work) },
      { label: 'Discard', icon: Trash2, danger: true, run: () => discard(work) },
    ],
  };
}
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!page" label="Reading unshipped work" />
  <UiTable
    v-else-if="page.total > 0"
    class="unshipped"
    label="Unshipped work"
    :page="page"
    :is-open="({ id }) => navigation.isShown(id)"
    :menu="menuOf"
    @open="show"
    @reach="reach"
  >
    <template #head>
      <div role="columnheader">Work</div>
      <div role="columnheader" class="roomy">Contains</div>
      <div role="columnheader" class="roomy end">Ended</div>
      <div role="columnheader"><span class="unseen">Actions</span></div>
    </template>
    <template #row="{ row, tabindex }">
      <div role="gridcell" class="grow">
        <div class="truncate title">{{ row.title }}</div>
        <div class="truncate muted small">
          {{ shortRef(row.item ?? row.repo) }} · {{ row.obstacle ?? row.why }}
        </div>
      </div>
      <div role="gridcell" class="roomy truncate muted small">{{ row.holds }}</div>
      <div role="gridcell" class="roomy end muted small numeric"><UiTime :at="row.endedAt" ago /></div>
      <div role="gridcell" class="row actions">
        <UiButton class="lead" :disabled="row.obstacle" :tabindex="tabindex" :action="() => ship(row)"
          >Ship</UiButton
        >
        <UiMenuButton :menu="menuOf(row)" :tabindex="tabindex" />
      </div>
    </template>
  </UiTable>
  <UiEmpty
    v-else
    :icon="PackageOpen"
    title="No unshipped work"
    text="When a run ends with work that reached no pull request, it waits here for you to ship or discard it."
  />
</template>

<style scoped>
.unshipped {
  --columns: minmax(0, 1fr) 250px 64px 104px;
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
.button.lead {
  --height: 26px;
  min-width: 64px;
}
@container page (width < 800px) {
  .unshipped {
    --columns: minmax(0, 1fr) 104px;
  }
  .roomy {
    display: none;
  }
}
</style>
