<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import UiButton from '../../ui/UiButton.vue';

const { label, step } = defineProps<{
  label: string;
  /** Such as `2 of 14`. */
  result: string;
  pending?: boolean;
  step: (backwards: boolean) => unknown;
}>();
const query = defineModel<string>({ required: true });
const input = useTemplateRef<HTMLInputElement>('input');

function focus(): void {
  input.value?.focus();
  input.value?.select();
}

defineExpose({ focus });
</script>

<template>
  <div class="row find">
    <input
      ref="input"
      v-model="query"
      class="text-box small"
      maxlength="500"
      :aria-label="label"
      :placeholder="label"
      @keydown.enter.prevent="query && step($event.shiftKey)"
    />
    <UiButton
      v-for="backwards in [true, false]"
      :key="String(backwards)"
      kind="quiet"
      small
      :icon="backwards ? ArrowUp : ArrowDown"
      :label="backwards ? 'Previous match' : 'Next match'"
      :disabled="query ? null : 'Type what to find first.'"
      :pending="pending"
      :action="() => step(backwards)"
    />
    <span class="muted small numeric result" role="status">{{ result }}</span>
  </div>
</template>

<style scoped>
.find {
  gap: 2px;
  min-width: 0;
}
input {
  flex: 0 1 170px;
  min-width: 60px;
  margin-right: 2px;
}
.result {
  white-space: nowrap;
}
</style>
