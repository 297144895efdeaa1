<script setup lang="ts">
import type { AgentReview } from '#contract/review.ts';
import UiMarkdown from '../../ui/UiMarkdown.vue';
import UiPill from '../../ui/UiPill.vue';
import { useNavigation } from '../navigation.ts';
import PlaceLink from './PlaceLink.vue';
import { reviewerName, reviewLook } from './words.ts';

defineProps<{ review: AgentReview; go?: (path: string, line: number | null) => void }>();
const navigation = useNavigation();
</script>

<template>
  <article class="stack review" :aria-label="`Review by ${reviewerName(review)}`">
    <div class="row">
      <UiPill :look="reviewLook(review)" />
      <button type="button" class="text-link small truncate" @click="navigation.showRun(review.run, 'chat')">
        {{ reviewerName(review) }}
      </button>
    </div>
    <UiMarkdown v-if="review.summary" :text="review.summary" />
    <ul v-if="review.findings.length > 0" class="stack findings" aria-label="Findings">
      <li v-for="{ id, priority, title, detail, path, line } in review.findings" :key="id">
        <p class="wrap">
          <span class="tag" :class="{ 'toned tone-bad': priority === 'P0' || priority === 'P1' }">{{
            priority
          }}</span>
          {{ ' ' }}<strong>{{ title }}</strong>
        </p>
        <UiMarkdown v-if="detail" class="muted" :text="detail" />
        <PlaceLink v-if="path" :path="path" :line="line" :go="go" />
      </li>
    </ul>
  </article>
</template>

<style scoped>
.review,
.findings {
  gap: 6px;
}
.tag.toned {
  color: var(--tone);
}
</style>
