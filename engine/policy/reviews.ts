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

/** Of each perspective, the latest review that gave a verdict. Taking one out of the settings takes nothing back. */
export function latestVerdicts({ reviews }: ItemFacts): ReviewFacts[] {
  return [
    ...new Map(
      reviews.filter(({ verdict }) => verdict).map((review) => [review.perspective, review]),
    ).values(),
  ];
}

/** For the owner's click: the first that is missing, or else the first that did not approve. */
export function perspectiveToAsk(facts: ItemFacts): Perspective {
  const given = latestVerdicts(facts);
  const wanted = perspectivesOf(facts.work);
  const missing = wanted.find((one) => !given.some(({ perspective }) => perspective === one));
  return missing ?? given.find(({ verdict }) => verdict !== 'approve')?.perspective ?? wanted[0]!;
}

export function reviewStateOf(facts: ItemFacts): ReviewState {
  const { reviews, work } = facts;
  const live = reviews.find(({ run }) => run.endedAt === null);
  if (live) return { state: 'reviewing', by: live };
  const given = latestVerdicts(facts);
  const missing = perspectivesOf(work).find((one) => !given.some(({ perspective }) => perspective === one));
  const tries = reviews.filter(({ perspective }) => perspective === missing).map(({ run }) => run);
  const isSpent = tries.at(-1)?.final || tries.filter(({ state }) => state === 'failed').length >= MOST_TRIES;
  if (missing && !isSpent) return { state: 'due', perspective: missing };
  const gravest = GRAVEST_FIRST.find((grave) => given.some(({ verdict }) => verdict === grave));
  if (gravest) return { state: gravest };
  return missing ? { state: 'failed', why: tries.at(-1)!.why } : { state: 'approve' };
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

/** Why a review of this commit may not start or go on. */
export function reviewRunObstacle(
  { item, work }: ItemFacts,
  run: { headSha: string | null; baseBranch: string | null },
): string | null {
  if (item.state !== 'open') return `#${item.number} is ${item.state}.`;
  if (item.pull?.baseRef !== run.baseBranch) return `#${item.number} now targets ${item.pull?.baseRef}.`;
  // Until the sentinel has read a new head, it may turn out to be the same change.
  if (!item.head) return null;
  return item.head.origin === run.headSha ? strangerObstacle(item, work) : `#${item.number} has new commits.`;
}

export function isReviewedUnasked({ work, reviews }: ItemFacts, pull: Entry, now: number): boolean {
  if (strangerObstacle(pull, work)) return false;
  // The owner's click on Review is for every perspective.
  if (reviews.some(({ run }) => run.authority === 'owner')) return true;
  if (!work.reviewsUnasked || !hasRight(REVIEWER, work.level, 'comment')) return false;
  if (pull.own) return true;
  const isFresh = now - Math.max(pull.updatedAt, pull.head?.acceptedAt ?? 0) < STALE_MS;
  return work.review.auto === 'all' && isFresh && !isTrustedBump(pull, work);
}
