<script setup lang="ts">
import UiButton from '../../ui/UiButton.vue';
import type { Remedy } from './remedies.ts';

defineProps<{ remedies: Remedy[] }>();
</script>

<template>
  <div v-if="remedies.length > 0" class="row remedies">
    <UiButton
      v-for="{ label, tip, needsYou, run } in remedies"
      :key="label"
      :kind="needsYou ? 'attention' : 'plain'"
      :tip="tip"
      :action="run"
      >{{ label }}</UiButton
    >
  </div>
</template>

<style scoped>
.remedies {
  flex-wrap: wrap;
}
</style>
