<script setup lang="ts">
import { defineAsyncComponent, nextTick, onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import { remembered } from '../../ui/remembered.ts';
import UiResizer from '../../ui/UiResizer.vue';
import { useNavigation, type PanelTarget } from '../navigation.ts';
import ItemPanel from './ItemPanel.vue';

const RunPanel = defineAsyncComponent(() => import('./run/RunPanel.vue'));
const ManualPanel = defineAsyncComponent(() => import('./ManualPanel.vue'));

defineProps<{ target: PanelTarget }>();
const navigation = useNavigation();
const width = remembered<number>('panel.width', 580);
const root = useTemplateRef<HTMLElement>('root');
const opener = document.activeElement as HTMLElement | null;

onMounted(() => root.value?.focus());
watch(
  () => navigation.panelSummoned,
  () => root.value?.focus(),
);
watch(
  () => navigation.panelFills,
  (fills) => fills && !root.value?.contains(document.activeElement) && root.value?.focus(),
);
onBeforeUnmount(() => {
  // The page may be hidden until the panel has gone.
  if (root.value?.contains(document.activeElement))
    void nextTick(() => opener?.focus({ preventScroll: true }));
});
</script>

<template>
  <div
    ref="root"
    class="details"
    :class="{ fills: navigation.panelFills }"
    :role="navigation.panelFills ? 'main' : 'complementary'"
    aria-label="Details"
    data-panel
    tabindex="-1"
    :style="navigation.panelFills ? undefined : { width: `${width}px` }"
  >
    <h1 v-if="navigation.panelFills" class="unseen">Run</h1>
    <ItemPanel
      v-if="target.kind === 'item'"
      :key="`item ${target.id}`"
      :reference="target.id"
      :tab="target.tab"
      @update:tab="navigation.showItem(target.id, $event)"
    />
    <RunPanel
      v-else-if="target.kind === 'run'"
      :id="target.id"
      :key="`run ${target.id}`"
      :tab="target.tab"
      @update:tab="navigation.showRun(target.id, $event)"
    />
    <ManualPanel v-else :id="target.id" :key="`manual ${target.id}`" />
    <UiResizer
      v-if="!navigation.panelFills"
      v-model="width"
      label="Panel width"
      edge="left"
      :min="400"
      :max="1600"
    />
  </div>
</template>

<style scoped>
.details {
  position: relative;
  display: flex;
  flex-direction: column;
  min-height: 0;
  border-left: 1px solid var(--line);
  outline: none;
}
.details.fills.fills {
  grid-area: page / page / page / panel;
  min-width: 0;
  max-width: none;
  border: 0;
}
/* Hidden rather than removed, so that the page keeps its place. */
:global(main:has(~ .fills)) {
  visibility: hidden;
}
.details :deep(.padded) {
  padding: 16px 18px;
}
</style>
