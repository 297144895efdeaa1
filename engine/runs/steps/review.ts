import { SkepError } from '../../contract/errors.ts';
import type { Mirror } from '../../git/mirror.ts';
import { reviewsOfRuns } from '../../ledger/reviews.ts';
import type { Run } from '../../store/tables/runs.ts';
import type { RunContext } from '../run-context.ts';

const ENDINGS = {
  approve: 'It approves.',
  changes: 'It asks for changes.',
  human: 'It leaves the decision to you.',
  reject: 'It advises closing the pull request.',
};

/** Where the commit under review parted from its base. Guidance for agents is read there, not from the change. */
export async function reviewBase(mirror: Mirror, run: Run, tip: string): Promise<string> {
  const start = await mirror.mergeBase(tip, run.headSha!);
  if (start) return start;
  throw new SkepError('refused', `The pull request shares no history with ${run.baseBranch}.`);
}

export function changeNote({ baseSha, headSha, baseBranch }: Run): string {
  return `The change would go into ${baseBranch}. Read it with:\n\n    git diff ${baseSha} ${headSha}`;
}

export function finishReview(context: RunContext): void {
  const [review] = reviewsOfRuns(context.ledger, [context.run.id]);
  if (review) context.end('done', ENDINGS[review.verdict], { step: 'finished' });
  else context.end('failed', 'The reviewer ended its turn without calling submit_review.');
}
