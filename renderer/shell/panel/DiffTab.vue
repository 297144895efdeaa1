<script setup lang="ts">
import { FileDiff } from '@lucide/vue';
import { defineAsyncComponent, shallowRef } from 'vue';
import type { Place } from '../../ui/diff/use-jumps.ts';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import type { PinnedDiff } from './pinned-diff.ts';

// Its code loads while the engine reads the diff.
const loading = import('./PullDiff.vue');
const PullDiff = defineAsyncComponent(() => loading);

const { pinned } = defineProps<{ pinned: PinnedDiff; whenEmpty: string }>();
const { diff, item, pending, problem, load } = pinned;
const wanted = shallowRef<Place | null>(null);

/** Scrolls to a line of the new version, or to a finding on it, as soon as the diff is there. */
function reveal(path: string | null, line: number | null): void {
  wanted.value = { path, line };
}

defineExpose({ reveal });
</script>

<template>
  <div v-if="problem" class="padded">
    <UiNotice>
      {{ problem }}
      <template #actions><UiButton small :action="load">Try again</UiButton></template>
    </UiNotice>
  </div>
  <PullDiff
    v-if="diff && item"
    :key="`${diff.baseSha} ${diff.headSha}`"
    v-model:wanted="wanted"
    :item="item"
    :diff="diff"
  />
  <UiProgress v-else-if="pending" label="Reading the changes" />
  <UiEmpty v-else-if="!problem" :icon="FileDiff" title="No changes" :text="whenEmpty" />
</template>
