<script setup lang="ts">
import { computed, defineAsyncComponent, useTemplateRef, watch } from 'vue';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { hasButton, itemCommands, itemMenu, leadBesideDiff } from '../actions.ts';
import { useLiveView } from '../live-view.ts';
import { stageLook } from '../looks.ts';
import type { ItemTab } from '../navigation.ts';
import { usePullDiff } from '../pull/pull-diff.ts';
import DiffTab from './DiffTab.vue';
import HistoryList from './HistoryList.vue';
import ItemChecks from './ItemChecks.vue';
import MovedNotice from './MovedNotice.vue';
import PanelHead from './PanelHead.vue';
import UnsentWrites from './UnsentWrites.vue';

const ItemText = defineAsyncComponent(() => import('./ItemText.vue'));
const PullReview = defineAsyncComponent(() => import('../pull/PullReview.vue'));
const PullEvidence = defineAsyncComponent(() => import('../pull/PullEvidence.vue'));

const TABS: { id: ItemTab; label: string }[] = [
  { id: 'text', label: 'Text' },
  { id: 'diff', label: 'Changes' },
  { id: 'review', label: 'Review' },
  { id: 'checks', label: 'Checks' },
  { id: 'evidence', label: 'Evidence' },
  { id: 'history', label: 'History' },
];

const { reference } = defineProps<{ reference: string }>();
const tab = defineModel<ItemTab>('tab', { required: true });
const { data, problem } = useLiveView('item', () => ({ item: reference }));
const item = computed(() => data.value?.meta ?? null);

// A link can name an item that is not stored, such as one that was closed long ago.
const lookUp = useTask();
watch(data, () => item.value ?? lookUp.perform(() => call('items.get', { item: reference })), { once: true });

const { pinned, shown } = usePullDiff(
  () => item.value?.pull ?? null,
  () => tab.value === 'diff',
);
const { data: record } = useLiveView('pull', () => ({ item: reference }));
const detail = computed(() => record.value?.meta ?? null);
const tabs = computed(() =>
  item.value?.pull || detail.value ? TABS : TABS.filter(({ id }) => id !== 'review' && id !== 'evidence'),
);

const changes = useTemplateRef<InstanceType<typeof DiffTab>>('changes');
function reveal(path: string, line: number | null): void {
  tab.value = 'diff';
  watch(changes, (diff) => diff?.reveal(path, line), { once: true, flush: 'post' });
}

const caption = computed(() => {
  const pull = item.value?.pull;
  return pull && pull.ref !== reference ? `${reference} · pull request #${pull.number}` : reference;
});
const buttons = computed(() =>
  item.value ? itemCommands(item.value).filter((command) => hasButton(item.value!, command)) : [],
);
</script>

<template>
  <template v-if="item">
    <PanelHead
      :caption="caption"
      :title="item.title"
      :look="stageLook(item)"
      :why="item.why"
      :menu="itemMenu(item)"
    >
      <template #actions>
        <UiButton
          v-for="command in buttons"
          :key="command.id"
          :kind="command.id === leadBesideDiff(item) ? 'attention' : 'plain'"
          :icon="command.icon"
          :disabled="command.disabled"
          :tip="command.tip"
          :action="command.run"
        >
          {{ command.label }}
        </UiButton>
      </template>
      <MovedNotice :pinned="pinned" />
      <UnsentWrites :writes="item.unsent.filter(({ reason }) => reason)" />
    </PanelHead>
    <UiTabs v-model="tab" label="Item details" :tabs="tabs">
      <template #text><ItemText :item="item" /></template>
      <template #diff
        ><DiffTab
          ref="changes"
          :pinned="pinned"
          when-empty="A diff shows here while there is an open pull request."
      /></template>
      <template #review
        ><PullReview
          v-if="detail"
          class="padded"
          :pull="shown ?? item.pull"
          :detail="detail"
          @reveal="reveal"
      /></template>
      <template #evidence><PullEvidence v-if="detail" class="padded" :heads="detail.heads" /></template>
      <template #checks><ItemChecks :item="item" /></template>
      <template #history
        ><div class="padded"><HistoryList :entries="item.history" /></div
      ></template>
    </UiTabs>
  </template>
  <PanelHead v-else :caption="reference">
    <UiProgress v-if="lookUp.pending.value" label="Reading it from the forge" />
    <UiNotice v-else-if="data || problem">{{
      problem ??
      lookUp.problem.value ??
      'Skep no longer knows this item. Its repository may have been removed.'
    }}</UiNotice>
  </PanelHead>
</template>
