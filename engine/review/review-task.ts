import { and, desc, eq, ne } from 'drizzle-orm';
import type { Perspective } from '../contract/review.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { findingsInWords, reviewsOfRuns } from '../ledger/reviews.ts';
import { trustedTextOf } from '../ledger/trusted-text.ts';
import { isTrustedBot } from '../policy/reviews.ts';
import type { PinnedPull } from '../remotes/find-pull.ts';
import { acceptances, items } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';

const FOCUS: Record<Perspective, string | null> = {
  whole: null,
  correctness: 'correctness: wrong results, missed cases, races, and tests that would not catch them',
  security: 'security: input that is trusted, secrets, permissions, new dependencies and what they may do',
  intent: 'intent: whether it does all that was asked, and nothing that was not',
  style: "style: whether it is as simple as it could be, and follows the repository's conventions",
  docs: 'docs: whether the documents, comments and changelog are true after it',
};

/** What Skep's own agent was asked, in the words that it was given. */
function askedOfAuthor(ledger: Ledger, runId: string): { title: string; parts: string[] } {
  const run = runById(ledger, runId);
  const { title, body, comments } = trustedTextOf(ledger, run);
  const remaining = run.description?.remaining;
  return {
    title,
    parts: [
      `An agent wrote it for this task:\n\n${body}`,
      ...comments.map((comment) => `## Comment by ${comment.author}\n\n${comment.body}`),
      ...(run.itemId !== null && run.task ? [`## From the maintainer\n\n${run.task}`] : []),
      ...(remaining
        ? [`Its author calls it a partial fix, and says that this remains:\n\n${remaining}`]
        : []),
    ],
  };
}

/** A bot's description quotes strangers' release notes, and an outsider's counts only as it was accepted. */
function saidByAuthor({ db }: Ledger, { pull, facts }: PinnedPull): { title: string; parts: string[] } {
  if (isTrustedBot(pull, facts.work)) return { title: pull.title, parts: [] };
  const text = pull.authorTrusted
    ? db.select().from(items).where(eq(items.id, pull.id)).get()
    : db.select().from(acceptances).where(eq(acceptances.itemId, pull.id)).get();
  return {
    title: text?.title ?? `#${pull.number}`,
    parts: text?.body ? [`Its author says:\n\n${text.body}`] : [],
  };
}

/** So that one round does not ask for the opposite of the last. */
function earlierFindings(ledger: Ledger, { pull }: PinnedPull, perspective: Perspective): string[] {
  const isEarlier = and(
    eq(runs.itemId, pull.id),
    eq(runs.perspective, perspective),
    eq(runs.state, 'done'),
    ne(runs.headSha, pull.head.origin),
  );
  const earlier = ledger.db
    .select({ id: runs.id, sha: runs.headSha })
    .from(runs)
    .where(isEarlier)
    .orderBy(desc(runs.createdAt))
    .get();
  const found = earlier ? reviewsOfRuns(ledger, [earlier.id]).flatMap(({ findings }) => findings) : [];
  if (found.length === 0) return [];
  return [
    `A review of its earlier commit ${earlier!.sha} found these. Check whether they are mended.\n\n${findingsInWords(found)}`,
  ];
}

/** All the text that a reviewer is given about a pull request. It is fixed when the run is made. */
export function reviewTask(
  ledger: Ledger,
  pinned: PinnedPull,
  perspective: Perspective,
): { title: string; task: string } {
  const { run } = pinned.facts;
  const { title, parts } = run ? askedOfAuthor(ledger, run.id) : saidByAuthor(ledger, pinned);
  const focus = FOCUS[perspective];
  const task = [
    ...(focus ? [`Others review the rest. Judge only its ${focus}.`] : []),
    ...parts,
    ...earlierFindings(ledger, pinned, perspective),
  ];
  return { title, task: task.join('\n\n') };
}
