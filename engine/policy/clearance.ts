import type { Authority } from '../contract/intents.ts';
import { hasRight } from '../contract/levels.ts';
import { needsYes } from './approval-rules.ts';
import type { Entry, HeadFacts, ItemFacts } from './facts.ts';
import { faultsOf } from './faults.ts';
import { humanObstacle } from './needs-human.ts';
import { adoptedObstacle, alertObstacle, mergeObstacle } from './obstacles.ts';
import { isTrustedBump, reviewStateOf, strangerObstacle } from './reviews.ts';

/** How long a new commit is given for a check that is bound to come, and for one that only may. */
export const FIRST_CHECK_MS = { expected: 10 * 60_000, possible: 2 * 60_000 };

/** Some checks never finish. What has waited this long is stalled, and holds up nothing else. */
export const STALL_MS = 2 * 60 * 60_000;

/**
 * Whether Skep may merge the present head with nobody there. The derivation, the train and the gate all ask this.
 * - `cleared`: it may, once the train has tested it
 * - `waits`: it will be, with no move of the owner's
 * - `asks`: only a rule that wants the owner's yes is in the way
 * - `no`: it is for the owner to merge. `why` is null where Skep was never going to
 */
export type Clearance =
  | { is: 'cleared'; by: Authority; wouldHold: string[] }
  | { is: 'waits'; why: string; until?: number }
  | { is: 'asks' }
  | { is: 'no'; why: string | null };

export function nothingTests({ work, verified, run }: ItemFacts, { checks, head }: Entry): string | null {
  const passedAlone = verified === 'passed' && [head?.sha, head?.origin].includes(run?.pushedSha ?? '');
  const isVerified = work.hasVerify && (work.train.test || passedAlone);
  if (isVerified || checks?.some(({ state }) => state !== 'skipped')) return null;
  return `Nothing tests it: ${work.hasVerify ? '`train.test` is off' : 'the repository has no verify command'}, and no check has run.`;
}

function reviewDoubt(facts: ItemFacts): string | null {
  return reviewStateOf(facts).state === 'approve' ? null : 'No review has approved this commit.';
}

function intentDoubt({ run, issue, reviews }: ItemFacts): string | null {
  const isAskedFor = run?.authority === 'owner' || (issue !== null && !issue.selfAccepted);
  if (!isAskedFor) return 'No person asked for this change.';
  const judged = reviews.findLast(({ perspective, verdict }) => perspective === 'intent' && verdict);
  return judged && judged.verdict !== 'approve' ? 'It may not do what was asked.' : null;
}

/** Why the level alone does not merge it; empty where it never would have. */
function levelObstacle(facts: ItemFacts, pull: Entry, head: HeadFacts): string | null {
  const { run, work } = facts;
  if (work.level < 6 || head.rejectedAt) return head.rejectedAt ? 'You kept Skep from merging it.' : '';
  if (work.isLocal) return 'A merge here changes your own checkout, so it waits for you.';
  if (isTrustedBump(pull, work)) return pull.pull?.baseRef === facts.defaultBranch ? null : '';
  if (!pull.own || !run) return '';
  if (run.pushedSha !== head.origin && run.pushedSha !== head.sha)
    return 'It has commits that Skep did not make.';
  if (run.baseBranch !== pull.pull?.baseRef) return `It now targets ${pull.pull?.baseRef}.`;
  if (run.state !== 'done') return `Its run ${run.state === 'failed' ? 'failed' : 'did not finish'}.`;
  if (run.authority === 'level' && !hasRight(run.role, work.level, 'pulls')) return '';
  return pull.levelHold ? 'It is held for you to merge.' : null;
}

/** The latest verdict of each person, as forges count them. A comment takes nothing back. */
export function objector({ opinions }: Entry): string | undefined {
  const latest = new Map(
    opinions.filter(({ verdict }) => verdict !== 'commented').map(({ author, verdict }) => [author, verdict]),
  );
  return [...latest].find(([, verdict]) => verdict === 'changes-requested')?.[0];
}

/** A check that has not begun looks just like one that there will never be. */
function checkPatience({ base, work }: ItemFacts, { checks }: Entry, { expects }: HeadFacts): number {
  const reported = (checks ?? []).map(({ name }) => name);
  if (expects.some((name) => !reported.includes(name))) return FIRST_CHECK_MS.expected;
  if (reported.length > 0 || !base?.hasChecks) return 0;
  return work.hasVerify ? FIRST_CHECK_MS.possible : FIRST_CHECK_MS.expected;
}

export function clearanceOf(facts: ItemFacts, now: number): Clearance {
  const { pull, work, base, run } = facts;
  const no = (why: string): Clearance => ({ is: 'no', why: why || null });
  if (!pull?.head) return no('');
  const { head } = pull;
  // It has taken back any approval, so it must be said before whatever the level has to say.
  if (head.heldBack?.cause === 'rewound') return no(head.heldBack.why);
  const by = head.approvedAt ? 'owner' : 'level';
  const barred =
    humanObstacle(facts) ??
    adoptedObstacle(facts) ??
    (by === 'level' ? levelObstacle(facts, pull, head) : null) ??
    strangerObstacle(pull, work) ??
    alertObstacle(facts) ??
    faultsOf(facts, pull, now)[0]?.why ??
    (pull.mergeFailure && `Not merged: ${pull.mergeFailure}`) ??
    (head.heldBack && head.heldBack.cause !== 'base' ? head.heldBack.why : null);
  if (barred !== null) return no(barred);
  const person = objector(pull);
  if (person) return no(`${person} has asked for changes.`);

  const gates = [
    { mode: work.review.gate, doubt: reviewDoubt },
    { mode: work.review.intent_gate, doubt: intentDoubt },
  ].filter(({ mode }) => mode !== 'off' && by === 'level' && pull.own);
  const doubts = (mode: string): string[] =>
    gates.flatMap((gate) => (gate.mode === mode && gate.doubt(facts)) || []);
  if (doubts('on')[0]) return no(doubts('on')[0]!);

  const until = head.at + checkPatience(facts, pull, head);
  if (now < until) return { is: 'waits', why: 'Waits for its checks to report.', until };
  const untested = nothingTests(facts, pull);
  if (untested) return no(untested);
  const obstacle = mergeObstacle(facts, { evenIfBehind: true });
  if (obstacle) return no(obstacle);
  if (by === 'level' && needsYes(work, { action: 'merge', role: run?.role ?? null, paths: head.paths }))
    return { is: 'asks' };
  if (base?.stopped) return { is: 'waits', why: `The merge train has stopped. ${base.stopped}` };
  if (head.heldBack && head.heldBack.onto === base?.tree) return { is: 'waits', why: head.heldBack.why };
  const soakedAt = head.originAt + work.train.soak;
  if (now < soakedAt) return { is: 'waits', why: 'It soaks before it is merged.', until: soakedAt };
  return { is: 'cleared', by, wouldHold: doubts('shadow') };
}
