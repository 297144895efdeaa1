<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import { bulkCommands } from './bulk.ts';
import type { RowSelection } from './selection.ts';

const BUTTONS = 4;

const { selection } = defineProps<{ selection: RowSelection }>();
const commands = computed(() => bulkCommands(selection));
const buttons = computed(() =>
  commands.value.filter(({ danger, disabled }) => !danger && !disabled).slice(0, BUTTONS),
);
</script>

<template>
  <div class="row bar" role="group" aria-label="Selection">
    <UiButton kind="quiet" :icon="X" label="Clear selection" :action="selection.clear" />
    <strong role="status" class="numeric">{{ selection.count() }} selected</strong>
    <UiButton v-for="{ label, icon, run } in buttons" :key="label" :icon="icon" :action="run">{{
      label
    }}</UiButton>
    <UiMenuButton :menu="{ label: 'Actions for the selection', commands }" />
  </div>
</template>

<style scoped>
.bar {
  gap: 6px;
  margin-left: -7px;
}
strong {
  margin-right: 8px;
  white-space: nowrap;
}
</style>
