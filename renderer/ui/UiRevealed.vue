<script setup lang="ts">
import type { Piece } from './reveal.ts';

defineProps<{ pieces: Piece[] }>();
</script>

<template>
  <template v-for="(piece, index) in pieces" :key="index">
    <template v-if="piece.kind === 'plain'">{{ piece.text }}</template>
    <mark v-else :class="piece.kind" v-text="piece.text" />
  </template>
</template>

<style scoped>
mark {
  border-radius: 3px;
  background: var(--violet-wash);
  color: var(--violet);
}
.comment {
  text-decoration: underline dotted;
  text-underline-offset: 3px;
}
.invisible {
  margin: 0 1px;
  padding: 0 3px;
  border: 1px solid;
  font-size: 10px;
  white-space: nowrap;
}
</style>
