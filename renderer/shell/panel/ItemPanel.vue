<script setup lang="ts">
import { computed, defineAsyncComponent, onUnmounted, shallowRef, watch } from 'vue';
import type { Standing } from '#contract/items.ts';
import { call } from '../../bridge.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import UiTabs from '../../ui/UiTabs.vue';
import { itemCommands, itemMenu } from '../actions.ts';
import { useLiveView } from '../live-view.ts';
import { stageLook } from '../looks.ts';
import { useNavigation, type ItemTab } from '../navigation.ts';
import DiffTab from './DiffTab.vue';
import HistoryList from './HistoryList.vue';
import ItemChecks from './ItemChecks.vue';
import MovedNotice from './MovedNotice.vue';
import PanelHead from './PanelHead.vue';
import { usePinnedDiff } from './pinned-diff.ts';
import UnsentWrites from './UnsentWrites.vue';

const ItemText = defineAsyncComponent(() => import('./ItemText.vue'));

const TABS: { id: ItemTab; label: string }[] = [
  { id: 'text', label: 'Text' },
  { id: 'diff', label: 'Changes' },
  { id: 'checks', label: 'Checks' },
  { id: 'history', label: 'History' },
];

const { reference } = defineProps<{ reference: string }>();
const tab = defineModel<ItemTab>('tab', { required: true });
const navigation = useNavigation();
const { data, problem } = useLiveView('item', () => ({ item: reference }));
const item = computed(() => data.value?.meta ?? null);

// A link can name an item that is not stored, such as one that was closed long ago.
const lookUp = useTask();
watch(data, () => item.value ?? lookUp.perform(() => call('items.get', { item: reference })), { once: true });

const shown = shallowRef<Standing['pull']>(null);
const pinned = usePinnedDiff(
  // The same commit aimed at another branch is another change.
  () => (item.value?.pull ? `${item.value.pull.headSha} ${item.value.pull.baseRef}` : null),
  () => tab.value === 'diff',
  async () => {
    const pull = item.value!.pull!;
    const diff = await call('items.diff', { item: pull.ref, headSha: pull.headSha });
    shown.value = pull;
    return diff;
  },
);
watch(shown, (pull) => (navigation.shownPull = pull));
onUnmounted(() => (navigation.shownPull = null));

const caption = computed(() => {
  const pull = item.value?.pull;
  return pull && pull.ref !== reference ? `${reference} · pull request #${pull.number}` : reference;
});
const buttons = computed(() =>
  item.value ? itemCommands(item.value).filter(({ id }) => id !== 'diff' && id !== 'close') : [],
);
/** With the diff at hand, a pull request that is ready only lacks its merge. */
const lead = computed(() => (item.value?.stage === 'ready' ? 'merge' : item.value?.lead));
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
          :kind="command.id === lead && item.mover === 'owner' ? 'attention' : 'plain'"
          :icon="command.icon"
          :disabled="command.disabled"
          :action="command.run"
        >
          {{ command.label }}
        </UiButton>
      </template>
      <MovedNotice :pinned="pinned" />
      <UnsentWrites :writes="item.unsent.filter(({ reason }) => reason)" />
    </PanelHead>
    <UiTabs v-model="tab" label="Item details" :tabs="TABS">
      <template #text><ItemText :item="item" /></template>
      <template #diff
        ><DiffTab :pinned="pinned" when-empty="A diff shows here while there is an open pull request."
      /></template>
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
