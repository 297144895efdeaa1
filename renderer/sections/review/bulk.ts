import type { ReviewRow } from '#contract/review.ts';

/** A pull request as it was when the owner chose it. */
export interface Chosen {
  item: string;
  headSha: string;
  baseRef: string;
  title: string;
  author: string;
}

/** As many as one call takes. */
export const MOST_AT_ONCE = 200;

export function asChosen({ ref, pull, title, author }: ReviewRow): Chosen {
  return { item: ref, headSha: pull!.headSha, baseRef: pull!.baseRef, title, author };
}
