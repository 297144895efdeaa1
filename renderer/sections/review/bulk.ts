import type { ReviewRow } from '#contract/review.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

/** A pull request as it was when the owner chose it. */
export interface Chosen {
  item: string;
  headSha: string;
  title: string;
  author: string;
}

/** As many as one call takes. */
export const MOST_AT_ONCE = 200;

export function asChosen({ ref, pull, title, author }: ReviewRow): Chosen {
  return { item: ref, headSha: pull!.headSha, title, author };
}

export function decideMany(
  verb: 'approve' | 'reject',
  picks: Chosen[],
  done: (item: string) => void,
): Promise<void> {
  return useOverlays().showDialog(import('./BulkDialog.vue'), { verb, picks, done });
}

export function approveBumps(repo?: string): Promise<void> {
  return useOverlays().showDialog(import('./BumpsDialog.vue'), { repo });
}
