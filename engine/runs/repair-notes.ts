import { truncate } from 'es-toolkit/compat';
import type { ForgeReview } from '../forge/forge.ts';
import { logsInWords, quoted } from '../forge/logs.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { findingsInWords, reviewsOfRuns } from '../ledger/reviews.ts';
import { ownFailures, type Fault } from '../policy/faults.ts';
import { latestVerdicts } from '../policy/reviews.ts';
import type { PinnedPull } from '../remotes/find-pull.ts';
import type { Remote } from '../remotes/remote.ts';

const LONGEST_NOTE = 30_000;

function reviewInWords({ author, body, comments }: ForgeReview): string {
  const onLines = comments.map(
    (comment) => `On ${comment.path}${comment.line ? `, line ${comment.line}` : ''}:\n\n${comment.body}`,
  );
  return [`${author} has reviewed your pull request.`, body, ...onLines].filter(Boolean).join('\n\n');
}

/** What the agent is told of one fault. */
export async function faultNote(
  ledger: Ledger,
  remote: Remote,
  { facts, pull }: PinnedPull,
  fault: Fault,
): Promise<string> {
  const notes: Record<Fault['kind'], () => string[] | Promise<string[]>> = {
    conflict: () => [`Your pull request conflicts with ${pull.pull.baseRef}.`],
    'fails-on-base': () => [`${fault.why} Its output ended with:`, quoted(pull.head.heldBack?.output ?? '')],
    async checks() {
      const failed = ownFailures(facts, pull);
      return [
        `These checks failed on your pull request: ${failed.join(', ')}.`,
        ...(await logsInWords(remote.forge, pull.head.sha, failed)),
      ];
    },
    async feedback() {
      const reviews = await remote.trustedReviews(itemById(ledger, pull.id));
      return reviews.filter(({ id }) => fault.key === `feedback ${id}`).map(reviewInWords);
    },
    review: () => [
      'A reviewer asks for changes. Mend each P0 and P1. If one is mistaken, leave the code and say why with `ask_owner`.',
      ...reviewsOfRuns(
        ledger,
        latestVerdicts(facts).map(({ run }) => run.id),
      ).flatMap(({ summary, findings }) => [summary, findingsInWords(findings)]),
    ],
  };
  return truncate((await notes[fault.kind]()).filter(Boolean).join('\n\n'), { length: LONGEST_NOTE });
}
