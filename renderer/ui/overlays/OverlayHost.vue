<script setup lang="ts">
import { defineAsyncComponent } from 'vue';
import { useOverlays } from './store.ts';

const FailurePopup = defineAsyncComponent(() => import('./FailurePopup.vue'));
const MenuPopup = defineAsyncComponent(() => import('./MenuPopup.vue'));
const TipPopup = defineAsyncComponent(() => import('./TipPopup.vue'));
const ToastStack = defineAsyncComponent(() => import('./ToastStack.vue'));

const overlays = useOverlays();
</script>

<template>
  <component :is="overlays.dialog" v-if="overlays.dialog" />
  <MenuPopup v-if="overlays.menu" :request="overlays.menu" />
  <FailurePopup v-if="overlays.failure" :failure="overlays.failure" />
  <TipPopup v-else-if="overlays.tip && !overlays.menu" :tip="overlays.tip" />
  <ToastStack v-if="overlays.toasts.length > 0" />
</template>
