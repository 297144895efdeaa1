import { noop } from 'es-toolkit';
import { onUnmounted, shallowRef, type ShallowRef } from 'vue';
import { call } from '../../bridge.ts';
import { useNavigation } from '../navigation.ts';
import { usePinnedDiff, type PinnedDiff } from '../panel/pinned-diff.ts';
import type { Pull } from './pull-actions.ts';

/** A pull request's diff. From the moment that it is shown, the owner's actions are for its commit. */
export function usePullDiff(
  newest: () => Pull | null,
  wanted: () => boolean,
): { pinned: PinnedDiff; shown: ShallowRef<Pull | null> } {
  const navigation = useNavigation();
  const shown = shallowRef<Pull | null>(null);
  let isGone = false;
  const pinned = usePinnedDiff(
    // The same commit aimed at another branch is another change.
    () => (newest() ? `${newest()!.headSha} ${newest()!.baseRef}` : null),
    wanted,
    async () => {
      const pull = newest()!;
      const diff = await call('items.diff', { item: pull.ref, headSha: pull.headSha });
      // Has the sentinel read a commit that Skep has had no reason to. Until it has, the Review tab says so.
      call('pulls.get', { item: pull.ref }).catch(noop);
      if (!isGone) navigation.shownPull = shown.value = pull;
      return diff;
    },
  );
  onUnmounted(() => {
    isGone = true;
    if (navigation.shownPull === shown.value) navigation.shownPull = null;
  });
  return { pinned, shown };
}
