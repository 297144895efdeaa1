import type { Move } from '../contract/decide.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { lastSaid } from '../ledger/messages.ts';
import { findingsInWords, reviewsOfRuns } from '../ledger/reviews.ts';
import { trustedTextOf } from '../ledger/trusted-text.ts';
import type { Case } from '../policy/decide/case.ts';
import { LEAVE } from '../policy/decide/decide.ts';
import { MOVE_DATA } from '../policy/decide/moves.ts';
import { latestVerdicts } from '../policy/reviews.ts';

function workSoFar(ledger: Ledger, { facts, ask }: Case): string[] {
  if (!facts.run) return [];
  // Skep's own commit: whatever the pull request has gained since may be anybody's.
  const { id, baseSha, headSha } = runById(ledger, facts.run.id);
  const said = lastSaid(ledger, id);
  const reviews = reviewsOfRuns(
    ledger,
    latestVerdicts(facts).map(({ run }) => run.id),
  );
  return [
    baseSha && headSha && `## The change so far\n\n    git diff ${baseSha} ${headSha}`,
    said && `## Its agent's last words\n\n${said}`,
    ask && [`## Its agent's question\n\n${ask.text}\n`, ...ask.options.map((one) => `- ${one}`)].join('\n'),
    ...reviews.map(
      ({ verdict, summary, findings }) =>
        `## A review: ${verdict}\n\n${summary}\n\n${findingsInWords(findings)}`,
    ),
  ].filter((part) => typeof part === 'string');
}

/** All that a model is told of an item. It is fixed when the run is made. */
export function modelTask(ledger: Ledger, of: Case, offered: Move[]): string {
  const { issue, pull, item, run } = of.facts;
  const { title, body, comments } = trustedTextOf(
    ledger,
    issue ? { id: '', itemId: issue.id, outcome: 'change', title: '', task: null } : runById(ledger, run!.id),
  );
  const moves = offered.map((move) => {
    const { about, needsMessage } = MOVE_DATA[move].offer!;
    return `- \`${move}\`: ${about}${needsMessage ? '. Put that in `message`' : ''}.`;
  });
  return [
    `Decide about ${pull ? `Skep's pull request ${pull.ref}` : `the issue ${item.ref}`}. It waits for the maintainer: ${of.standing.why}`,
    ['## Your moves\n', ...moves, `- \`${LEAVE}\`: only the maintainer can judge it.`].join('\n'),
    `## What was asked: ${title}\n\n${body}`,
    ...comments.map((comment) => `## Comment by ${comment.author}\n\n${comment.body}`),
    ...workSoFar(ledger, of),
  ].join('\n\n');
}
