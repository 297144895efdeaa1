<script setup lang="ts">
import { FileDiff } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { call } from '../../bridge.ts';
import UiDiff from '../../ui/diff/UiDiff.vue';
import type { Place } from '../../ui/diff/use-jumps.ts';
import UiButton from '../../ui/UiButton.vue';
import UiChips from '../../ui/UiChips.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { shortSha } from '../../ui/words.ts';
import { useLiveView } from '../live-view.ts';
import { remarksOn } from './diff-remarks.ts';
import { useLastLook } from './last-look.ts';
import { usePinnedDiff } from './pinned-diff.ts';

type Extent = 'all' | 'since';
const EXTENTS: { value: Extent; label: string }[] = [
  { value: 'all', label: 'All changes' },
  { value: 'since', label: 'Since you last looked' },
];

const { item, diff } = defineProps<{ item: string; diff: Diff }>();
const wanted = defineModel<Place | null>('wanted', { required: true });
const extent = ref<Extent>('all');

const { data, problem: unreadFindings } = useLiveView('pull', () => ({ item }));
const detail = computed(() => data.value?.meta ?? null);
const head = computed(() => detail.value?.heads.find(({ sha }) => sha === diff.headSha));
const remarks = computed(() => (head.value ? remarksOn(head.value) : []));

const commit = { item, headSha: diff.headSha };
const recent = usePinnedDiff(
  () => diff.headSha,
  () => extent.value === 'since',
  () => call('pulls.diffSince', { ...commit, since: since.value! }),
);
const shown = computed(() => (extent.value === 'all' ? diff : recent.diff.value));
const since = useLastLook(
  commit,
  () => detail.value,
  () => shown.value !== null,
);

watch(wanted, (place) => place && (extent.value = 'all'));
/** A place may be a finding's, so it waits for those. */
const isSettled = computed(() => data.value !== null || unreadFindings.value !== null);
</script>

<template>
  <div v-if="since" class="row extents">
    <UiChips v-model="extent" label="Which changes" :options="EXTENTS" />
    <span class="small muted truncate"
      >You last saw <code>{{ shortSha(since) }}</code></span
    >
  </div>
  <div v-if="unreadFindings" class="padded">
    <UiNotice>Findings and alerts could not be read. {{ unreadFindings }}</UiNotice>
  </div>
  <template v-if="shown">
    <UiEmpty
      v-if="shown.files.length === 0"
      :icon="FileDiff"
      :title="extent === 'all' ? 'No changes' : 'Nothing new'"
      :text="
        extent === 'all'
          ? 'This commit changes no files.'
          : 'It makes the same change as when you last looked. What came in from the target branch is left out.'
      "
    />
    <UiDiff
      v-if="shown.files.length > 0 || remarks.length > 0"
      :key="extent"
      :diff="shown"
      :remarks="remarks"
      :wanted="isSettled ? wanted : null"
      @update:wanted="wanted = $event"
    />
  </template>
  <div v-else-if="recent.problem.value" class="padded">
    <UiNotice>
      {{ recent.problem.value }}
      <template #actions><UiButton small :action="recent.load">Try again</UiButton></template>
    </UiNotice>
  </div>
  <UiProgress v-else label="Reading the changes" />
</template>

<style scoped>
.extents {
  flex: none;
  padding: 8px 10px 4px 18px;
}
</style>
