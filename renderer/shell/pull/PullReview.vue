<script setup lang="ts">
import { MessageSquare } from '@lucide/vue';
import { computed } from 'vue';
import { standingReviews, type PullDetail } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiTime from '../../ui/UiTime.vue';
import { shortSha } from '../../ui/words.ts';
import AlertList from './AlertList.vue';
import type { Pull } from './pull-actions.ts';
import ReviewEntry from './ReviewEntry.vue';

const { pull, detail } = defineProps<{
  /** The commit to tell of. Without one, the last on record. */
  pull: Pull | null;
  detail: PullDetail;
}>();
const emit = defineEmits<{ reveal: [path: string, line: number | null] }>();

const head = computed(() => detail.heads.find(({ sha }) => !pull || sha === pull.headSha));
const standing = computed(() => standingReviews(head.value?.reviews ?? []));
/** A try that gave no verdict matters only while nothing has followed it. */
const reviews = computed(() =>
  (head.value?.reviews ?? []).filter(
    (review, _, all) =>
      standing.value.includes(review) ||
      review === all.findLast(({ perspective }) => perspective === review.perspective),
  ),
);
const go = computed(() =>
  pull ? (path: string, line: number | null): void => emit('reveal', path, line) : undefined,
);

async function post({ ref, headSha }: Pull): Promise<void> {
  await call('pulls.postReview', { item: ref, headSha });
  useOverlays().toast(`The review is on its way to ${ref}.`);
}
</script>

<template>
  <div class="stack">
    <template v-if="head">
      <h3>Sentinel</h3>
      <template v-if="head.alerts.length > 0">
        <p v-if="head.clearedAt" class="muted">You cleared these <UiTime :at="head.clearedAt" ago />.</p>
        <p v-else-if="head.alertsAreNotes" class="muted">You wrote this, so these are only notes.</p>
        <AlertList :alerts="head.alerts" :go="go" />
      </template>
      <p v-else class="muted">
        No alerts in {{ shortSha(head.sha) }}.{{ head.isVersionBump ? ' It changes only versions.' : '' }}
      </p>
      <h3>Review</h3>
      <ReviewEntry v-for="review in reviews" :key="review.run" :review="review" :go="go" />
      <p v-if="reviews.length === 0" class="muted">No agent has reviewed this commit.</p>
      <UiButton
        v-if="pull && standing.length > 0"
        class="post"
        small
        :icon="MessageSquare"
        :action="() => post(pull!)"
        >Post as comment</UiButton
      >
    </template>
    <p v-else class="muted">Neither the sentinel nor a reviewer has read this commit.</p>
    <p v-if="detail.rounds.used > 0" class="muted">
      Back to its agent: {{ detail.rounds.used }} of {{ detail.rounds.most }} rounds used.
    </p>
  </div>
</template>

<style scoped>
h3 {
  margin-bottom: -6px;
}
.post {
  align-self: start;
}
</style>
