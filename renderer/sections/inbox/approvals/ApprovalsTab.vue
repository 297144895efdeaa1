<script setup lang="ts">
import { Check, Settings2, Stamp, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { ApprovalRow } from '#contract/approvals.ts';
import { call } from '../../../bridge.ts';
import { useLiveView } from '../../../shell/live-view.ts';
import { useNavigation } from '../../../shell/navigation.ts';
import type { Menu } from '../../../ui/overlays/menu.ts';
import { useOverlays } from '../../../ui/overlays/store.ts';
import UiButton from '../../../ui/UiButton.vue';
import UiEmpty from '../../../ui/UiEmpty.vue';
import UiNotice from '../../../ui/UiNotice.vue';
import UiProgress from '../../../ui/UiProgress.vue';
import UiTable from '../../../ui/UiTable.vue';
import { formatCount } from '../../../ui/words.ts';
import { useAnswers } from './approval-answers.ts';
import { headline } from './approval-words.ts';
import ApprovalCells from './ApprovalCells.vue';
import ApprovalDetail from './ApprovalDetail.vue';

const navigation = useNavigation();
const overlays = useOverlays();
const { data, problem } = useLiveView('approvals', () => ({}));
const { ticked, refusals, approve, reject } = useAnswers();

const rows = computed(() => data.value?.rows ?? []);
const page = computed(() => ({ rows: rows.value, offset: 0, total: rows.value.length }));
const chosen = computed(() => rows.value.filter(({ id }) => ticked.has(id)));
const isAllTicked = computed(() => chosen.value.length === rows.value.length);
const noneTicked = computed(() => (chosen.value.length > 0 ? null : 'Tick a row first.'));
const currentId = ref<string>();
const current = computed(() => rows.value.find(({ id }) => id === currentId.value));

function tick(id: string): void {
  if (!ticked.delete(id)) ticked.add(id);
}

function tickAll(): void {
  if (isAllTicked.value) ticked.clear();
  else for (const { id } of rows.value) ticked.add(id);
}

function open({ id, action, run, item }: ApprovalRow): void {
  currentId.value = id;
  if (action === 'merge') navigation.showItem(item!, 'diff');
  if (action === 'push') navigation.showRun(run!, 'diff');
}

function menu(row: ApprovalRow): Menu {
  return {
    label: `Actions for ${headline(row)}`,
    commands: [
      { label: 'Approve', icon: Check, run: () => approve([row]) },
      { label: 'Reject', icon: X, danger: true, run: () => reject([row]) },
    ],
  };
}

function idAt({ target }: Event): string | undefined {
  const line = (target as HTMLElement).closest('[role=row]');
  return line?.querySelector<HTMLElement>('[data-approval]')?.dataset.approval;
}

function onKey(event: KeyboardEvent): void {
  const control = event.target as HTMLElement;
  const id = idAt(event);
  const onTicked = (answer: typeof approve) => () => chosen.value.length > 0 && answer(chosen.value);
  const tickRow = id ? () => tick(id) : undefined;
  const keys: Record<string, (() => unknown) | undefined> =
    event.ctrlKey || event.metaKey
      ? { a: tickAll }
      : event.shiftKey
        ? { a: onTicked(approve), w: onTicked(reject) }
        : { x: tickRow, ' ': control.role === 'row' ? tickRow : undefined };
  const act = keys[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) void overlays.attempt(control, act);
}

async function editRules(): Promise<void> {
  const { approvals, agents } = await call('settings.get', {});
  await overlays.showDialog(import('./ApprovalRulesDialog.vue'), {
    saved: approvals,
    roles: Object.keys(agents),
  });
}
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!data" label="Reading approvals" />
  <div v-else-if="rows.length > 0" class="approvals">
    <div class="row bar">
      <UiButton :icon="Check" :disabled="noneTicked" tip="Shift A" :action="() => approve(chosen)"
        >Approve ticked</UiButton
      >
      <UiButton :icon="X" :disabled="noneTicked" tip="Shift W" :action="() => reject(chosen)"
        >Reject ticked</UiButton
      >
      <span class="grow truncate muted small" role="status"
        >{{ chosen.length }} of {{ formatCount(data.meta.total) }} ticked{{
          data.meta.total > rows.length ? `. The oldest ${rows.length} are listed.` : ''
        }}</span
      >
      <UiButton kind="quiet" :icon="Settings2" :action="editRules">Edit rules</UiButton>
    </div>
    <UiTable
      label="Approvals"
      :page="page"
      :is-open="({ id }) => id === currentId"
      :menu="menu"
      @open="open"
      @focusin="currentId = idAt($event) ?? currentId"
      @keydown.capture="onKey"
    >
      <template #head>
        <div role="columnheader" class="row">
          <label class="row">
            <input
              type="checkbox"
              :checked="isAllTicked"
              :indeterminate="chosen.length > 0 && !isAllTicked"
              @change="tickAll"
            /><span class="unseen">Tick all</span>
          </label>
        </div>
        <div role="columnheader" class="roomy">Kind</div>
        <div role="columnheader">Request</div>
        <div role="columnheader" class="roomy">Asked</div>
        <div role="columnheader"><span class="unseen">Actions</span></div>
      </template>
      <template #row="{ row, tabindex }">
        <ApprovalCells
          :row="row"
          :stop="tabindex"
          :ticked="ticked.has(row.id)"
          :refusal="refusals.get(row.id)"
          :menu="menu(row)"
          :approve="() => approve([row])"
          @tick="tick(row.id)"
        />
      </template>
    </UiTable>
    <ApprovalDetail :row="current" @show-changes="open(current!)" />
  </div>
  <UiEmpty
    v-else
    :icon="Stamp"
    title="Nothing waits for your yes"
    text="A rule makes Skep ask before it merges, pushes, comments, opens an issue or changes a label. What it asks for shows here."
  >
    <UiButton :icon="Settings2" :action="editRules">Edit rules</UiButton>
  </UiEmpty>
</template>

<style scoped>
.approvals {
  --columns: 16px 88px minmax(0, 1fr) 64px 108px;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
.bar {
  padding: 10px var(--gutter);
}
.approvals :deep(input) {
  margin: 0;
}
@container page (width < 600px) {
  .approvals {
    --columns: 16px minmax(0, 1fr) 108px;
  }
  .approvals :deep(.roomy) {
    display: none;
  }
}
</style>
