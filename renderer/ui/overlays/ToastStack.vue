<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue';
import { ToastDescription, ToastProvider, ToastRoot, ToastViewport } from 'reka-ui';
import UiButton from '../UiButton.vue';
import { useOverlays } from './store.ts';

const overlays = useOverlays();

function dismiss(id: number): void {
  overlays.toasts = overlays.toasts.filter((toast) => toast.id !== id);
}
</script>

<template>
  <ToastProvider>
    <ToastRoot
      v-for="toast in overlays.toasts"
      :key="toast.id"
      class="floating row toast"
      :duration="toast.failed ? Infinity : 4000"
      @update:open="dismiss(toast.id)"
    >
      <CircleAlert v-if="toast.failed" class="tone-bad toned" />
      <CircleCheck v-else class="tone-good toned" />
      <ToastDescription class="grow wrap">{{ toast.text }}</ToastDescription>
      <UiButton kind="quiet" small :icon="X" label="Dismiss" :action="() => dismiss(toast.id)" />
    </ToastRoot>
    <ToastViewport class="toast-stack" />
  </ToastProvider>
</template>

<style>
.toast-stack {
  position: fixed;
  z-index: 40;
  /* Over the top bar: at the foot it would cover the message box and a terminal's prompt. */
  top: 5px;
  left: 50%;
  display: grid;
  gap: 8px;
  max-width: 440px;
  translate: -50%;
}
.toast {
  padding: 6px 6px 6px 12px;
}
</style>
