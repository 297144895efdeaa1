import { eq } from 'drizzle-orm';
import { SkepError } from '../../contract/errors.ts';
import type { Mirror } from '../../git/mirror.ts';
import { reviewsOfRuns } from '../../ledger/reviews.ts';
import { agentReviews } from '../../store/tables/findings.ts';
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
  return `The change would go into ${baseBranch}. Instruction files for agents are in the folder as they were before it. Read all of it with:\n\n    git diff ${baseSha} ${headSha}`;
}

/** A CLI obeys the instruction files that it finds, so a change must not bring its own to its review. */
export async function restoreInstructions({ run, workspace }: RunContext): Promise<void> {
  const { AGENT_INSTRUCTIONS, fold } = await import('../../sentinel/paths.ts');
  const changed = await workspace.git([
    'diff',
    '--name-only',
    '-z',
    '--no-renames',
    '--diff-filter=d',
    run.baseSha!,
    'HEAD',
    '--',
  ]);
  const paths = changed.split('\0').filter((path) => AGENT_INSTRUCTIONS.test(fold(path)));
  if (paths.length === 0) return;
  await workspace.git(['restore', '--source', run.baseSha!, '--worktree', '--', ...paths], [], {
    GIT_LITERAL_PATHSPECS: '1',
  });
  await workspace.git(['update-index', '--assume-unchanged', '--', ...paths]);
}

export function finishReview(context: RunContext): void {
  const { db, store } = context.ledger;
  const [review] = reviewsOfRuns(context.ledger, [context.run.id]);
  if (!review) return context.end('failed', 'The reviewer ended its turn without calling submit_review.');
  const isGrave = review.findings.some(({ priority }) => priority === 'P0' || priority === 'P1');
  // An approval may merge with nobody looking, so it cannot stand beside a finding that should stop a merge.
  const verdict = review.verdict === 'approve' && isGrave ? 'changes' : review.verdict;
  store.write(() => {
    db.update(agentReviews).set({ verdict }).where(eq(agentReviews.id, review.id)).run();
    context.end('done', ENDINGS[verdict], { step: 'finished' });
  });
}
