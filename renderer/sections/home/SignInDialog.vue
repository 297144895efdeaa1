<script setup lang="ts">
import { onUnmounted, ref } from 'vue';
import TerminalView from '../../shell/terminal/TerminalView.vue';
import UiDialog from '../../ui/UiDialog.vue';
import { useReadiness } from './readiness.ts';

defineProps<{ label: string; terminal: string }>();
const readiness = useReadiness();
const ended = ref(false);

function onLive(live: boolean): void {
  ended.value = !live;
  if (!live) void readiness.check();
}

onUnmounted(() => ended.value || void readiness.check());
</script>

<template>
  <UiDialog
    :title="`Sign in to ${label}`"
    description="This is its own sign-in, kept for Skep alone, so your everyday one is not disturbed."
    wide
  >
    <div class="screen"><TerminalView :id="terminal" :focus-on="true" @live="onLive" /></div>
    <template #aside
      ><span class="muted" role="status">{{ ended ? 'The sign-in has ended.' : '' }}</span></template
    >
  </UiDialog>
</template>

<style scoped>
.screen {
  display: flex;
  height: 400px;
  overflow: hidden;
  border-radius: var(--radius);
}
</style>
