<script setup lang="ts">
import type { RunDetail } from '#contract/runs.ts';
import UiTime from '../../../ui/UiTime.vue';
import HistoryList from '../HistoryList.vue';

defineProps<{ run: RunDetail }>();
</script>

<template>
  <div class="stack padded">
    <dl class="facts">
      <dt>Agent</dt>
      <dd>{{ run.backend }}, as {{ run.role }}</dd>
      <template v-if="run.model"
        ><dt>Model</dt>
        <dd class="mono wrap">{{ run.model }}</dd></template
      >
      <template v-if="run.recipe"
        ><dt>Recipe</dt>
        <dd class="wrap">{{ run.recipe }}</dd></template
      >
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
</style>
