import { hasRight } from '../contract/levels.ts';
import type { Perspective } from '../contract/review.ts';
import type { Verdict } from '../contract/tools.ts';
import type { Entry, ItemFacts, ReviewFacts } from './facts.ts';
import { folded, type WorkRules } from './work-rules.ts';

export const REVIEWER = 'reviewer';
/** A review that ends with no verdict is tried this often. */
const MOST_TRIES = 3;
/** A person's pull request that nobody has touched for this long is not worth tokens unasked. */
const STALE_MS = 30 * 24 * 60 * 60_000;
/** The first that any reviewer gives is the verdict of them all. */
const GRAVEST_FIRST: Verdict[] = ['reject', 'human', 'changes'];

export type ReviewState =
  | { state: 'reviewing'; by: ReviewFacts }
  /** A perspective has had no review yet. */
  | { state: 'due'; perspective: Perspective }
  | { state: 'failed'; why: string }
  | { state: Verdict };

export function perspectivesOf({ review }: WorkRules): Perspective[] {
  return review.perspectives.length > 0 ? [...new Set(review.perspectives)] : ['whole'];
}

/** Where the reviews of the present head stand. Of each perspective, only the latest counts. */
export function reviewStateOf({ reviews, work }: ItemFacts): ReviewState {
  const live = reviews.find(({ run }) => run.endedAt === null);
  if (live) return { state: 'reviewing', by: live };
  const of = (perspective: Perspective): ReviewFacts[] =>
    reviews.filter((review) => review.perspective === perspective);
  // Taking a perspective out of the settings does not take back what it found.
  const all = [...new Set([...perspectivesOf(work), ...reviews.map(({ perspective }) => perspective)])];
  const verdicts = all.map((perspective) => of(perspective).findLast(({ verdict }) => verdict)?.verdict);
  const missing = perspectivesOf(work).find((perspective) => !verdicts[all.indexOf(perspective)]);
  const tries = missing ? of(missing) : [];
  const isSpent =
    tries.at(-1)?.run.final || tries.filter(({ run }) => run.state === 'failed').length >= MOST_TRIES;
  if (missing && !isSpent) return { state: 'due', perspective: missing };
  const gravest = GRAVEST_FIRST.find((verdict) => verdicts.includes(verdict));
  if (gravest) return { state: gravest };
  return missing ? { state: 'failed', why: tries.at(-1)!.run.why } : { state: 'approve' };
}

export function isTrustedBot({ author, pull }: Entry, work: WorkRules): boolean {
  return pull?.fromFork === false && work.sentinel.bots.some((bot) => folded(bot) === folded(author));
}

/** A named bot's change of nothing but versions. */
export function isTrustedBump(pull: Entry, work: WorkRules): boolean {
  return isTrustedBot(pull, work) && pull.head?.isBump === true;
}

/** Why no agent may read this commit, and nothing may run its code. Anyone may be able to push to a fork. */
export function strangerObstacle(pull: Entry, work: WorkRules): string | null {
  if (pull.own || pull.authorTrusted || isTrustedBot(pull, work) || pull.head?.acceptedAt) return null;
  return `${pull.author} has no write access, so this commit is reviewed and run only after you accept it.`;
}

export function isReviewedUnasked({ work, reviews }: ItemFacts, pull: Entry, now: number): boolean {
  // The owner's click on Review is for every perspective.
  if (reviews.some(({ run }) => run.authority === 'owner')) return true;
  if (!work.reviewsUnasked || !hasRight(REVIEWER, work.level, 'comment')) return false;
  if (pull.own) return true;
  const isFresh = now - Math.max(pull.updatedAt, pull.head?.acceptedAt ?? 0) < STALE_MS;
  return work.review.auto === 'all' && isFresh && !strangerObstacle(pull, work) && !isTrustedBump(pull, work);
}
