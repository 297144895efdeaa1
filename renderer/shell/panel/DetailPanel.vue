<script setup lang="ts">
import { defineAsyncComponent, onBeforeUnmount, onMounted, useTemplateRef } from 'vue';
import { remembered } from '../../ui/remembered.ts';
import UiResizer from '../../ui/UiResizer.vue';
import { useNavigation, type PanelTarget } from '../navigation.ts';
import ItemPanel from './ItemPanel.vue';
import RunPanel from './RunPanel.vue';

const ManualPanel = defineAsyncComponent(() => import('./ManualPanel.vue'));

defineProps<{ target: PanelTarget }>();
const navigation = useNavigation();
const width = remembered<number>('panel.width', 580);
const root = useTemplateRef<HTMLElement>('root');
const opener = document.activeElement as HTMLElement | null;

onMounted(() => root.value?.focus());
onBeforeUnmount(() => {
  if (root.value?.contains(document.activeElement)) opener?.focus({ preventScroll: true });
});
</script>

<template>
  <aside ref="root" aria-label="Details" tabindex="-1" :style="{ width: `${width}px` }">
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
    <UiResizer v-model="width" label="Panel width" edge="left" :min="400" :max="1600" />
  </aside>
</template>

<style scoped>
aside {
  position: relative;
  display: flex;
  flex-direction: column;
  min-height: 0;
  border-left: 1px solid var(--line);
  outline: none;
}
aside :deep(.padded) {
  padding: 16px 18px;
}
</style>
