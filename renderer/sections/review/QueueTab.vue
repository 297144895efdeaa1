<script setup lang="ts">
import { GitPullRequest, Keyboard, X } from '@lucide/vue';
import { computed, ref, shallowReactive, shallowRef, useTemplateRef, watch } from 'vue';
import type { ReviewRow } from '#contract/review.ts';
import { useListKeys } from '../../shell/list-keys.ts';
import { usePagedView } from '../../shell/live-view.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { useOverview } from '../../shell/overview.ts';
import { addRepository } from '../../shell/questions.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { counted } from '../../ui/words.ts';
import { approveBumps, decideMany } from './bulk-dialogs.ts';
import { asChosen, type Chosen } from './bulk.ts';
import { KEYS, type Key } from './keys.ts';
import QueueDetail from './QueueDetail.vue';
import QueueList from './QueueList.vue';

const { repo } = defineProps<{ repo?: string }>();
const navigation = useNavigation();
const overview = useOverview();
const overlays = useOverlays();
const { page, meta, problem, reach } = usePagedView('reviewQueue', () => ({ repo }));
const list = useTemplateRef<InstanceType<typeof QueueList>>('list');
const detail = useTemplateRef<InstanceType<typeof QueueDetail>>('detail');

/** After the first page, only the owner moves this. A pull request that has left the queue stays on screen. */
const opened = shallowRef<ReviewRow | null>(null);
watch(page, (first) => (opened.value = first?.rows[0] ?? null), { once: true });
const current = computed(() => page.value?.rows.find(({ id }) => id === opened.value?.id) ?? opened.value);
const inUse = ref(false);
const ticked = shallowReactive(new Map<string, Chosen>());

function open(row: ReviewRow): void {
  opened.value = row;
  if (navigation.panel?.kind === 'item') navigation.panel = null;
}

function tick(row: ReviewRow): void {
  const { shownPull } = navigation;
  if (!ticked.delete(row.ref))
    ticked.set(row.ref, asChosen(shownPull?.ref === row.ref ? { ...row, pull: shownPull } : row));
}

function decide(verb: 'approve' | 'reject'): Promise<void> {
  if (ticked.size === 0) throw new Error('Tick some pull requests first, with X.');
  return decideMany(verb, [...ticked.values()], (item) => ticked.delete(item));
}

function showKeys(): Promise<void> {
  return overlays.showDialog(import('../../shell/dialogs/KeysDialog.vue'), {
    title: 'Keys of the review queue',
    rule: 'A key acts on the commit whose diff is on screen.',
    keys: KEYS,
  });
}

const OWN_KEYS: Partial<Record<Key, () => unknown>> = {
  J: () => list.value?.step(1),
  K: () => list.value?.step(-1),
  X: () => current.value && tick(current.value),
  'Shift A': () => decide('approve'),
  'Shift W': () => decide('reject'),
  B: () => approveBumps(repo),
  '?': showKeys,
};
function press(key: Key): unknown {
  if (navigation.panelFills) return;
  inUse.value = true;
  return OWN_KEYS[key] ? OWN_KEYS[key]() : detail.value?.press(key);
}
useListKeys(KEYS, press, ['S']);
</script>

<template>
  <UiNotice v-if="problem">{{ problem }}</UiNotice>
  <UiProgress v-else-if="!page" label="Reading pull requests" />
  <div
    v-else-if="page.total > 0"
    class="queue"
    :class="{ beside: navigation.panel }"
    @click.capture="inUse = true"
  >
    <div class="list">
      <QueueList
        ref="list"
        :page="page"
        :current="current?.ref"
        :is-ticked="(item) => ticked.has(item)"
        :in-use="inUse"
        @open="open"
        @tick="tick"
        @reach="reach"
      />
      <div v-if="ticked.size > 0" class="row foot" role="group" aria-label="Ticked pull requests">
        <UiButton small :action="() => decide('approve')">Approve {{ ticked.size }}</UiButton>
        <UiButton small :action="() => decide('reject')">Keep back {{ ticked.size }}</UiButton>
        <span class="grow" />
        <UiButton kind="quiet" small :icon="X" label="Untick all" :action="() => ticked.clear()" />
      </div>
      <div v-else class="row foot">
        <UiButton v-if="meta?.bumps" small :action="() => approveBumps(repo)"
          >Approve {{ counted(meta.bumps, 'version bump') }}</UiButton
        >
        <span class="grow" />
        <UiButton
          kind="quiet"
          small
          :icon="Keyboard"
          label="Keys"
          tip="Press ? for the keys"
          :action="showKeys"
        />
      </div>
    </div>
    <template v-if="navigation.panel?.kind !== 'item'">
      <QueueDetail v-if="current" ref="detail" :key="current.id" :row="current" />
      <UiEmpty v-else :icon="GitPullRequest" title="Choose a pull request" text="Click one, or press J." />
    </template>
  </div>
  <UiEmpty
    v-else
    :icon="GitPullRequest"
    title="The queue is clear"
    text="Open pull requests show here in the order to review them, each with its diff, findings and checks."
  >
    <UiButton v-if="overview.withoutRepo" kind="primary" :action="addRepository">Add repository</UiButton>
    <UiButton v-else :action="() => navigation.go('activity', { band: 'actionable' })"
      >Find an issue to fix</UiButton
    >
  </UiEmpty>
</template>

<style scoped>
.queue {
  display: flex;
  flex: 1;
  min-height: 0;
}
.list {
  display: flex;
  flex: 0 0 clamp(240px, 26cqw, 400px);
  flex-direction: column;
  min-width: 0;
}
.list:only-child {
  flex: 1;
}
.list + * {
  border-left: 1px solid var(--line);
}
.foot {
  flex: none;
  gap: 6px;
  padding: 6px 8px 6px var(--gutter);
  border-top: 1px solid var(--line);
}
/* Beside the panel, there is room for one of the two. */
@container page (width < 760px) {
  .beside > .list:not(:only-child) {
    display: none;
  }
}
</style>
