import { defineStore } from 'pinia';
import { computed } from 'vue';
import { useLiveView } from '../live-view.ts';

/** The settings for notifications, sound and push, and whether they get through. */
export const useNoticeStatus = defineStore('notice-status', () => {
  const { data, problem } = useLiveView('notifications', () => ({}));
  return { status: computed(() => data.value?.meta ?? null), problem };
});
