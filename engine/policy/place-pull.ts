import { exclusionOf } from './eligibility.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { checksNamed, holdObstacle, isReworking, mergeObstacle } from './obstacles.ts';
import { placeByRun, type Placement } from './place-by-run.ts';

/** Forges say "not mergeable" for a few seconds after any push while they work it out. */
const CONFLICT_PATIENCE_MS = 10_000;

function evidence({ run, verified }: ItemFacts, pull: Entry): string {
  const passed = pull.checks?.some(({ state }) => state === 'passed') ? ' Checks passed.' : '';
  if (!pull.own) return `Opened by ${pull.author}, into ${pull.pull?.baseRef}.${passed}`;
  if (run?.pushedSha !== pull.pull?.headSha) return `It has new commits that Skep has not verified.${passed}`;
  if (run?.baseBranch !== pull.pull?.baseRef) return `It now targets ${pull.pull?.baseRef}.${passed}`;
  if (verified === 'passed') return `Verified.${passed}`;
  if (verified === 'failed') return `The verify command failed, and you let it through.${passed}`;
  return `Not verified: there is no verify command.${passed}`;
}

/** Mending a person's pull request is their move; mending Skep's is the owner's. */
function placeUnready(facts: ItemFacts, pull: Entry, why: string): Placement {
  const toMend = (stage: Placement['stage'], lead: Placement['lead']): Placement =>
    pull.own ? { stage, mover: 'owner', why, lead } : { stage, mover: 'other', why, lead: null };
  if (holdObstacle(facts)) return { stage: 'held', mover: 'nobody', why, lead: null };
  if (facts.issue && facts.issue.state !== 'open') return toMend('needs-you', 'close');
  if (pull.pull?.draft) return { stage: 'draft', mover: 'other', why, lead: null, outside: 'draft' };
  if (pull.checks === null) return { stage: 'checking', mover: 'other', why, lead: null };
  if (checksNamed(pull, 'failed').length > 0) return toMend('checks-failed', 'diff');
  if (pull.pull?.behind) return toMend('behind', 'update');
  if (checksNamed(pull, 'pending').length > 0) return { stage: 'checking', mover: 'other', why, lead: null };
  if (pull.pull?.review === 'changes-requested') return toMend('in-review', 'diff');
  return { stage: 'in-review', mover: 'owner', why, lead: 'diff' };
}

export function placePull(facts: ItemFacts, pull: Entry, now: number): Placement {
  const merge = pull.outgoing.find(({ write }) => write.kind === 'merge');
  if (merge) return { stage: 'merging', mover: 'skep', why: merge.reason ?? 'Merging.', lead: null };
  if (facts.run && isReworking(facts)) return placeByRun(facts.run);
  if (pull.pull?.queued)
    return { stage: 'merging', mover: 'skep', why: "In the forge's merge queue.", lead: null };
  const exclusion = pull.own || holdObstacle(facts) ? null : exclusionOf(facts);
  if (exclusion)
    return { stage: 'outside', mover: 'nobody', why: exclusion.why, lead: null, outside: exclusion.reason };
  const why = mergeObstacle(facts);
  if (why !== null) return placeUnready(facts, pull, why);
  const conflictAt =
    pull.unmergeableSince === null ? undefined : pull.unmergeableSince + CONFLICT_PATIENCE_MS;
  if (conflictAt !== undefined && conflictAt <= now) {
    const conflict = `#${pull.number} conflicts with ${pull.pull?.baseRef}.`;
    return {
      stage: 'conflict',
      mover: pull.own ? 'owner' : 'other',
      why: conflict,
      lead: pull.own ? 'diff' : null,
    };
  }
  const seenBySkep =
    pull.own && facts.run?.pushedSha === pull.pull?.headSha && facts.run?.baseBranch === pull.pull?.baseRef;
  return {
    stage: 'ready',
    mover: 'owner',
    why: pull.mergeFailure
      ? `Not merged: ${pull.mergeFailure}`
      : `${evidence(facts, pull)}${pull.levelHold ? ' It is held for you to merge.' : ''}`,
    lead: seenBySkep ? 'merge' : 'diff',
    expiresAt: conflictAt,
  };
}
