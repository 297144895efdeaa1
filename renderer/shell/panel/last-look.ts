import { noop } from 'es-toolkit';
import { computed, onScopeDispose, ref, shallowReactive, watch, type ComputedRef } from 'vue';
import type { PullDetail } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import { usePresence } from '../../ui/presence.ts';

/** Less than this is passing through, on the way down the queue. */
const LOOK_MS = 2000;

/** For each commit, the one seen before it. The engine forgets that as soon as the new look is recorded. */
const earlierLooks = shallowReactive(new Map<string, string>());

/** Records that the owner has had this commit in front of them, and gives the one that they saw before. */
export function useLastLook(
  { item, headSha }: { item: string; headSha: string },
  detail: () => PullDetail | null,
  isShowing: () => boolean,
): ComputedRef<string | undefined> {
  const key = `${item} ${headSha}`;
  watch(
    () => detail()?.lastSeen,
    (sha) => sha && sha !== headSha && earlierLooks.set(key, sha),
    { immediate: true },
  );

  // A window that is behind another still counts as visible.
  const focused = ref(document.hasFocus());
  const listening = new AbortController();
  for (const event of ['focus', 'blur'])
    addEventListener(event, () => (focused.value = document.hasFocus()), { signal: listening.signal });
  onScopeDispose(() => listening.abort());

  const presence = usePresence();
  const isOnRecord = (): boolean => detail()?.heads.some(({ sha }) => sha === headSha) ?? false;
  watch(
    () => presence.visible && focused.value && isShowing() && isOnRecord(),
    (isLooking, _, onCleanup) => {
      if (!isLooking) return;
      // If this fails, the next look only has more to show.
      const timer = setTimeout(() => void call('pulls.seen', { item, headSha }).catch(noop), LOOK_MS);
      onCleanup(() => clearTimeout(timer));
    },
    { immediate: true },
  );

  return computed(() => earlierLooks.get(key));
}
