<script setup lang="ts">
import { FileDiff } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import type { PinnedDiff } from './pinned-diff.ts';

const UiDiff = defineAsyncComponent(() => import('../../ui/diff/UiDiff.vue'));

const { pinned } = defineProps<{ pinned: PinnedDiff; whenEmpty: string }>();
const { diff, pending, problem, load } = pinned;
</script>

<template>
  <div v-if="problem" class="padded">
    <UiNotice>
      {{ problem }}
      <template #actions><UiButton small :action="load">Try again</UiButton></template>
    </UiNotice>
  </div>
  <UiDiff v-if="diff?.files.length" :key="diff.headSha" :diff="diff" />
  <UiProgress v-else-if="pending" label="Reading the changes" />
  <UiEmpty
    v-else-if="!problem"
    :icon="FileDiff"
    title="No changes"
    :text="diff ? 'This commit changes no files.' : whenEmpty"
  />
</template>
