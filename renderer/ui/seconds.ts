import { ref, watch, type Ref } from 'vue';
import { usePresence } from './presence.ts';

/** The time, to the second. It ticks only while that is wanted and the window can be seen. */
export function useSeconds(wanted: () => boolean): Ref<number> {
  const presence = usePresence();
  const now = ref(Date.now());
  watch(
    () => wanted() && presence.visible,
    (ticking, _, onCleanup) => {
      now.value = Date.now();
      if (!ticking) return;
      const timer = setInterval(() => (now.value = Date.now()), 1000);
      onCleanup(() => clearInterval(timer));
    },
    { immediate: true },
  );
  return now;
}
