<script setup lang="ts">
import { onUnmounted, ref } from 'vue';
import { call } from '../../bridge.ts';
import UiDialog from '../../ui/UiDialog.vue';
import TerminalView from '../terminal/TerminalView.vue';

const { terminal } = defineProps<{ label: string; terminal: string }>();
const ended = ref(false);

onUnmounted(() => void call('backends.endSignIn', { terminal }));
</script>

<template>
  <UiDialog
    :title="`Sign in to ${label}`"
    description="This is its own sign-in, kept for Skep alone, so your everyday one is not disturbed."
    wide
  >
    <div class="screen"><TerminalView :id="terminal" :focus-on="true" @live="ended = !$event" /></div>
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
