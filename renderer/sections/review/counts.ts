import { defineStore } from 'pinia';
import { computed } from 'vue';
import { useLiveView } from '../../shell/live-view.ts';

/** For the sidebar, the card on Home and the page's heading. */
export const useReviewCounts = defineStore('reviewCounts', () => {
  const { data } = useLiveView('reviewCounts', () => ({}));
  return { counts: computed(() => data.value?.meta ?? null) };
});
