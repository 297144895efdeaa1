<script setup lang="ts">
import UiButton from '../../ui/UiButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import type { PinnedDiff } from './pinned-diff.ts';

defineProps<{ pinned: PinnedDiff }>();
</script>

<template>
  <UiNotice v-if="pinned.moved.value" tone="attention">
    There is a newer commit, or another target branch, than the diff shown here.
    <template #actions><UiButton small :action="pinned.load">Show the new diff</UiButton></template>
  </UiNotice>
</template>
