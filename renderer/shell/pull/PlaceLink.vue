<script setup lang="ts">
import { computed } from 'vue';
import { revealCharacters } from '../../ui/reveal.ts';
import UiRevealed from '../../ui/UiRevealed.vue';

/** Without `go` it is only text. */
const { path, line } = defineProps<{
  path: string;
  line: number | null;
  go?: (path: string, line: number | null) => void;
}>();
const pieces = computed(() => revealCharacters(line === null ? path : `${path}:${line}`));
</script>

<template>
  <button v-if="go" type="button" class="text-link mono wrap place" @click="go(path, line)">
    <UiRevealed :pieces="pieces" />
  </button>
  <code v-else class="wrap place"><UiRevealed :pieces="pieces" /></code>
</template>

<style scoped>
.place {
  display: block;
  min-height: 24px;
  line-height: 24px;
}
</style>
