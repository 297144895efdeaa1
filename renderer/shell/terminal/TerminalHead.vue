<script setup lang="ts">
import { computed } from 'vue';
import type { RunRow } from '#contract/runs.ts';
import UiButton from '../../ui/UiButton.vue';
import UiPill from '../../ui/UiPill.vue';
import { runCommands } from '../actions.ts';
import { runLook, runName } from '../looks.ts';

const { run } = defineProps<{ run: RunRow | null }>();
const stop = computed(() => run && runCommands(run).find(({ id }) => id === 'stop'));
const status = computed(
  () => run && (run.why.includes(run.backend) ? run.why : `${run.backend} · ${run.why}`),
);
</script>

<template>
  <div class="row head">
    <template v-if="run">
      <strong class="truncate name">{{ runName(run) }}</strong>
      <UiPill :look="runLook(run)" />
    </template>
    <span class="grow truncate muted small">{{ status }}</span>
    <slot />
    <UiButton v-if="stop" small :disabled="stop.disabled" :action="stop.run">{{ stop.label }}</UiButton>
    <slot name="end" />
  </div>
</template>

<style scoped>
.head {
  flex: none;
  height: 40px;
  padding: 2px 14px 0 var(--gutter);
  background: var(--frame);
  color: var(--text);
  color-scheme: dark;
}
.name {
  flex: 0 1 auto;
  max-width: 32%;
}
</style>
