import { defineStore } from 'pinia';
import { ref, watch } from 'vue';

const TICK_MS = 20_000;

/** Whether the window can be seen, and the one slow clock behind every relative time. */
export const usePresence = defineStore('presence', () => {
  const visible = ref(!document.hidden);
  const now = ref(Date.now());

  document.addEventListener('visibilitychange', () => (visible.value = !document.hidden));
  watch(
    visible,
    (isVisible, _, onCleanup) => {
      if (!isVisible) return;
      now.value = Date.now();
      const timer = setInterval(() => (now.value = Date.now()), TICK_MS);
      onCleanup(() => clearInterval(timer));
    },
    { immediate: true },
  );

  return { visible, now };
});
