<script setup lang="ts">
import { markMatches } from '#contract/search-words.ts';

defineProps<{ text: string; query: string }>();
</script>

<template>
  <span class="truncate">
    <template v-for="(part, index) in markMatches(text, query)" :key="index">
      <mark v-if="part.matched">{{ part.text }}</mark>
      <template v-else>{{ part.text }}</template>
    </template>
  </span>
</template>

<style scoped>
mark {
  background: none;
  color: var(--blue);
  font-weight: 620;
}
</style>
