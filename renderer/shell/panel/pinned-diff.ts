import { computed, ref, shallowRef, watch, type ComputedRef, type Ref, type ShallowRef } from 'vue';
import type { Diff } from '#contract/diff.ts';
import { useTask } from '../../ui/task.ts';
import { useNavigation } from '../navigation.ts';

export interface PinnedDiff {
  diff: ShallowRef<Diff | null>;
  /** The pull request that `read` named as shown. The queue and the panel can each show another. */
  item: Ref<string | null>;
  pending: Ref<boolean>;
  problem: Ref<string | null>;
  /** Whether there is a newer commit than the one shown. */
  moved: ComputedRef<boolean>;
  load: () => Promise<void>;
}

/** Reads a diff when it is first wanted, and then keeps that commit until the owner asks for the new one. */
export function usePinnedDiff(
  head: () => string | null,
  wanted: () => boolean,
  read: (headSha: string) => Promise<Diff>,
): PinnedDiff {
  const { pending, problem, perform } = useTask();
  const diff = shallowRef<Diff | null>(null);
  const navigation = useNavigation();
  const item = ref<string | null>(null);
  const askedFor = ref<string | null>(null);

  async function load(): Promise<void> {
    const headSha = head();
    if (!headSha || pending.value) return;
    await perform(async () => {
      diff.value = await read(headSha);
      item.value = navigation.shownPull?.ref ?? null;
      askedFor.value = headSha;
    });
  }

  watch([head, wanted], () => wanted() && !diff.value && void load(), { immediate: true });
  const moved = computed(
    () => diff.value !== null && ![null, askedFor.value, diff.value.headSha].includes(head()),
  );

  return { diff, item, pending, problem, moved, load };
}
