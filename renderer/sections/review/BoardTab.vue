<script setup lang="ts">
import { BOARD_COLUMNS } from '#contract/review.ts';
import BoardLane from './BoardLane.vue';

defineProps<{ repo?: string }>();
</script>

<template>
  <div class="board inset-focus" role="group" aria-label="Pipeline" tabindex="0">
    <BoardLane v-for="column in BOARD_COLUMNS" :key="column" :column="column" :repo="repo" />
  </div>
</template>

<style scoped>
.board {
  display: flex;
  flex: 1;
  gap: 8px;
  min-height: 0;
  padding: 12px 14px 12px var(--gutter);
  overflow-x: auto;
}
</style>
