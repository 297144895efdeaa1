<script setup lang="ts">
import type { JobProgress } from '#contract/repos.ts';
import UiButton from '../../ui/UiButton.vue';

defineProps<{ progress: JobProgress; cancel: () => unknown }>();
</script>

<template>
  <div class="row">
    <progress
      max="100"
      v-bind="progress.percent === null ? {} : { value: progress.percent }"
      :aria-label="progress.stage"
    />
    <span class="grow muted small numeric" role="status">
      {{ progress.stage }}{{ progress.percent === null ? '' : `, ${progress.percent}%` }}
    </span>
    <UiButton small :action="cancel">Stop</UiButton>
  </div>
</template>

<style scoped>
progress {
  accent-color: var(--blue);
}
</style>
