<script setup lang="ts">
import { Search } from '@lucide/vue';
import { MAX_FILTER_TEXT } from '#contract/facets.ts';

defineProps<{ label: string; placeholder: string }>();
const text = defineModel<string>({ required: true });

function clear(event: KeyboardEvent): void {
  if (!text.value) return;
  event.preventDefault();
  text.value = '';
}
</script>

<template>
  <div class="row box">
    <Search class="muted" />
    <input
      v-model="text"
      class="text-box"
      :aria-label="label"
      :placeholder="placeholder"
      :maxlength="MAX_FILTER_TEXT"
      spellcheck="false"
      @keydown.esc="clear"
    />
  </div>
</template>

<style scoped>
.box {
  position: relative;
  flex: 1 0 130px;
}
svg {
  position: absolute;
  left: 8px;
}
input.text-box {
  flex: 1;
  width: 0;
  padding-left: 29px;
}
</style>
