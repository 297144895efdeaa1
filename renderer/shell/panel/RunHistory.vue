<script setup lang="ts">
import type { RunDetail } from '#contract/runs.ts';
import UiTime from '../../ui/UiTime.vue';
import HistoryList from './HistoryList.vue';

defineProps<{ run: RunDetail }>();
</script>

<template>
  <div class="stack padded">
    <dl class="facts">
      <template v-if="run.task">
        <dt>Task</dt>
        <dd class="wrap task">{{ run.task }}</dd>
      </template>
      <dt>Agent</dt>
      <dd>{{ run.backend }}, as {{ run.role }}</dd>
      <dt>Branch</dt>
      <dd class="mono wrap">{{ run.branch }}</dd>
      <dt>Started</dt>
      <dd><UiTime :at="run.createdAt" ago /></dd>
    </dl>
    <HistoryList :entries="run.history" />
  </div>
</template>

<style scoped>
.facts {
  grid-template-columns: 58px minmax(0, 1fr);
  padding-bottom: 14px;
  border-bottom: 1px solid var(--line);
}
.task {
  white-space: pre-wrap;
}
</style>
