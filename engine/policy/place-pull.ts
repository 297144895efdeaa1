import { clearanceOf, STALL_MS } from './clearance.ts';
import { exclusionOf } from './eligibility.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { conflictAt, faultsOf, isStuckOnForge, ownFailures, repairObstacle, trialMergeAt } from './faults.ts';
import {
  adoptedObstacle,
  alertObstacle,
  checksNamed,
  holdObstacle,
  isReworking,
  mergeObstacle,
} from './obstacles.ts';
import { placeMarked, placeWaitingWorkflows } from './owners-moves.ts';
import { placeByRun, type Placement } from './place-by-run.ts';
import {
  isReviewedUnasked,
  isTrustedBot,
  isTrustedBump,
  reviewStateOf,
  strangerObstacle,
} from './reviews.ts';

const VERDICTS = { reject: 'The reviewer advises closing it.', human: 'The reviewer leaves it to you.' };

/** A forge takes a moment to show a push on its pull request. */
const PUSH_PATIENCE_MS = 2 * 60_000;

function skeps(stage: Placement['stage'], why: string, todo?: Placement['todo']): Placement {
  return { stage, mover: 'skep', why, lead: null, todo };
}

/** Mending a person's pull request is their move; mending Skep's is the owner's. */
function toMend(pull: Entry, stage: Placement['stage'], why: string, lead: Placement['lead']): Placement {
  return pull.own ? { stage, mover: 'owner', why, lead } : { stage, mover: 'other', why, lead: null };
}

function isAsSkepLeftIt({ run }: ItemFacts, { own, pull, head }: Entry): boolean {
  return (
    own && [pull?.headSha, head?.origin].includes(run?.pushedSha ?? '') && run?.baseBranch === pull?.baseRef
  );
}

function evidence(facts: ItemFacts, pull: Entry): string {
  const { run, verified } = facts;
  const passed = pull.checks?.some(({ state }) => state === 'passed') ? ' Checks passed.' : '';
  const more = reviewStateOf(facts).state === 'approve' ? `${passed} The review approves.` : passed;
  if (!pull.own) return `Opened by ${pull.author}, into ${pull.pull?.baseRef}.${more}`;
  if (run?.pushedSha !== pull.pull?.headSha) return `It has new commits that Skep has not verified.${more}`;
  if (run?.baseBranch !== pull.pull?.baseRef) return `It now targets ${pull.pull?.baseRef}.${more}`;
  if (verified === 'passed') return `Verified.${more}`;
  if (verified === 'failed') return `The verify command failed, and you let it through.${more}`;
  return `Not verified: there is no verify command.${more}`;
}

/** Nothing is read, reviewed or repaired in these. */
function placeAside(facts: ItemFacts, pull: Entry): Placement | null {
  const merge = pull.outgoing.find(({ write }) => write.kind === 'merge');
  if (merge) return skeps('merging', merge.reason ?? 'Merging.');
  if (facts.run && isReworking(facts)) return placeByRun(facts.run);
  if (pull.pull?.queued) return skeps('merging', "In the forge's merge queue.");
  const hold = holdObstacle(facts);
  if (hold) return { stage: 'held', mover: 'nobody', why: hold, lead: null };
  if (facts.adopter?.isMerged)
    return {
      stage: 'needs-you',
      mover: 'owner',
      why: "Its work was merged with Skep's pull request.",
      lead: 'close',
    };
  const adopted = adoptedObstacle(facts);
  if (adopted) return { stage: 'assigned', mover: 'other', why: adopted, lead: null };
  const marked = placeMarked(facts, 'diff');
  if (marked) return marked;
  const exclusion = pull.own ? null : exclusionOf(facts);
  if (exclusion)
    return { stage: 'outside', mover: 'nobody', why: exclusion.why, lead: null, outside: exclusion.reason };
  if (facts.issue && facts.issue.state !== 'open')
    return toMend(pull, 'needs-you', `#${facts.issue.number} is closed.`, 'close');
  if (!pull.pull?.draft) return null;
  return { stage: 'draft', mover: 'other', why: `#${pull.number} is a draft.`, lead: null, outside: 'draft' };
}

function placeUnread(facts: ItemFacts, pull: Entry, now: number): Placement | null {
  const { run, work } = facts;
  if (pull.own && pull.levelHold && work.level === 6)
    return skeps('checking', "Lifting the level's hold.", 'unhold');
  const isWanted =
    pull.own || pull.mayBeApproved || isTrustedBot(pull, work) || isReviewedUnasked(facts, pull, now);
  if (!pull.head) return isWanted ? skeps('checking', 'The sentinel is reading it.', 'inspect') : null;
  const isReplaced =
    run?.state === 'done' && run.repairedSha === pull.head.sha && run.pushedSha !== run.repairedSha;
  const shownBy = (run?.endedAt ?? 0) + PUSH_PATIENCE_MS;
  if (isReplaced && now < shownBy)
    return { ...skeps('checking', 'Waits for the forge to show the repair.'), expiresAt: shownBy };
  return pull.outgoing.some(({ write }) => write.kind === 'update-branch')
    ? skeps('checking', 'Bringing it up to date.')
    : null;
}

function placeFaulty(facts: ItemFacts, pull: Entry, now: number): Placement | null {
  const faults = faultsOf(facts, pull, now);
  if (!faults[0]) return null;
  const { stage } = faults[0];
  const why = [...new Set(faults.map((fault) => fault.why))].join(' ');
  const obstacle = pull.own ? repairObstacle(facts, pull, faults) : '';
  if (obstacle === null) return skeps(stage, `${why} It goes back to its agent.`, 'repair');
  // Its author has not seen what Skep's reviewer said, so that is the owner's to pass on.
  if (!pull.own && faults.every(({ kind }) => kind === 'review'))
    return { stage, mover: 'owner', why, lead: 'diff' };
  return toMend(pull, stage, `${why} ${obstacle}`.trim(), obstacle ? 'diff' : 'repair');
}

function placeInReview(facts: ItemFacts, pull: Entry, now: number): Placement | null {
  const review = reviewStateOf(facts);
  if (pull.head?.approvedAt) return null;
  if (review.state === 'reviewing') {
    const placed = placeByRun(review.by.run);
    return { ...placed, stage: placed.mover === 'owner' ? 'needs-you' : 'reviewing', run: review.by.run };
  }
  if (review.state === 'due')
    return pull.head && isReviewedUnasked(facts, pull, now)
      ? skeps('reviewing', 'Waits for its review.', 'review')
      : null;
  if (review.state === 'approve' || review.state === 'changes' || clearanceOf(facts, now).is !== 'no')
    return null;
  const why =
    review.state === 'failed' ? `Its review gave no verdict. ${review.why}` : VERDICTS[review.state];
  return { stage: 'in-review', mover: 'owner', why, lead: 'diff' };
}

function placeByChecks(facts: ItemFacts, pull: Entry, now: number): Placement | null {
  const isSkeps =
    pull.own || Boolean(pull.head?.approvedAt) || (isTrustedBump(pull, facts.work) && facts.work.level === 6);
  const waits = (why: string): Placement => ({ stage: 'checking', mover: 'other', why, lead: null });
  if (pull.checks === null) return waits('Its checks have not been read yet.');
  const [failed, pending] = [checksNamed(pull, 'failed'), checksNamed(pull, 'pending')];
  if (failed.length > 0 && ownFailures(facts, pull).length === 0)
    return {
      ...waits(`${failed.join(', ')} failed, but so it does on ${pull.pull?.baseRef}.`),
      todo: isSkeps ? 'watch-base' : undefined,
    };
  // A required check may not run at all on a branch that is behind.
  const isRunning =
    pending.length > 0 && (!pull.pull?.behind || pull.checks.some(({ state }) => state === 'pending'));
  if (!isRunning && failed.length === 0) return null;
  const why = `${failed.length > 0 ? `Failed: ${failed.join(', ')}. ` : ''}Waits for ${pending.join(', ')}.`;
  if (!isSkeps || !pull.head) return waits(why);
  const stalledAt = pull.head.at + STALL_MS;
  return now < stalledAt
    ? { ...waits(why), expiresAt: stalledAt }
    : { stage: 'checking', mover: 'owner', why: `${why} It has done so for hours.`, lead: 'diff' };
}

function placeAtMerge(facts: ItemFacts, pull: Entry, now: number): Placement {
  const clearance = clearanceOf(facts, now);
  if (clearance.is === 'cleared') return skeps('train', 'In the merge train.', 'merge');
  if (clearance.is === 'waits')
    return { ...skeps('train', clearance.why, 'watch-base'), expiresAt: clearance.until };
  if (clearance.is === 'asks')
    return {
      stage: 'ready',
      mover: 'owner',
      why: 'Your rules ask for your yes before Skep merges it.',
      lead: 'approve',
    };
  const alert = alertObstacle(facts);
  if (alert) return { stage: 'sentinel', mover: 'owner', why: alert, lead: 'diff' };
  const obstacle = mergeObstacle(facts);
  if (obstacle && pull.pull?.behind) return toMend(pull, 'behind', obstacle, 'update');
  if (obstacle && pull.pull?.review === 'changes-requested')
    return toMend(pull, 'in-review', obstacle, 'diff');
  if (obstacle) return { stage: 'in-review', mover: 'owner', why: obstacle, lead: 'diff' };
  const held = pull.levelHold ? 'It is held for you to merge.' : null;
  const more = clearance.why ?? held ?? strangerObstacle(pull, facts.work);
  const stuck = isStuckOnForge(pull) && 'The forge does not call it mergeable, though git finds no conflict.';
  const unread = !pull.head && 'The sentinel has yet to read it, and does so before any merge.';
  const why = pull.mergeFailure
    ? `Not merged: ${pull.mergeFailure}`
    : [evidence(facts, pull), more, stuck, unread].filter(Boolean).join(' ');
  // Reading a pull request means fetching it, so one that Skep has no work on waits until the owner turns to it.
  if (unread) return { stage: 'unread', mover: 'owner', why, lead: 'diff' };
  return { stage: 'ready', mover: 'owner', why, lead: isAsSkepLeftIt(facts, pull) ? 'merge' : 'diff' };
}

/** The road from an open pull request to its merge, in order. The first stop that applies is where it stands. */
export function placePull(facts: ItemFacts, pull: Entry, now: number): Placement {
  const aside = placeAside(facts, pull);
  const placed =
    aside ??
    placeWaitingWorkflows(facts, pull) ??
    placeUnread(facts, pull, now) ??
    placeFaulty(facts, pull, now) ??
    placeInReview(facts, pull, now) ??
    placeByChecks(facts, pull, now) ??
    placeAtMerge(facts, pull, now);
  const trialAt = trialMergeAt(pull);
  // It leaves the stage alone, since Gitea says "not mergeable" each time that the base moves.
  const todo = placed.todo ?? ((trialAt ?? Infinity) <= now && !aside ? 'trial-merge' : undefined);
  const due = [placed.expiresAt, conflictAt(pull), trialAt].filter(
    (at) => at !== undefined && at > now,
  ) as number[];
  const { trouble } = pull;
  const stuck =
    trouble &&
    trouble.todo === todo &&
    ({ stage: 'needs-you', mover: 'owner', why: trouble.why, lead: 'diff' } as const);
  return { ...placed, todo, ...stuck, expiresAt: due.length > 0 ? Math.min(...due) : undefined };
}
