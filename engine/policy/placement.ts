import type { Standing } from '../contract/items.ts';
import type { RunStep } from '../contract/runs.ts';
import type { Stage } from '../contract/stages.ts';
import type { Entry, ItemFacts, RunFacts } from './facts.ts';
import {
  holdObstacle,
  isClosing,
  isLive,
  isReworking,
  mergeObstacle,
  supersededObstacle,
  trustObstacle,
  workObstacle,
} from './obstacles.ts';
import { runActions } from './run-actions.ts';

/** Where an item stands, before its actions are listed. */
export type Placement = Pick<Standing, 'stage' | 'mover' | 'why' | 'lead'> & { expiresAt?: number };

/** Forges say "not mergeable" for a few seconds after any push while they work it out. */
const CONFLICT_PATIENCE_MS = 10_000;

const STAGE_OF_STEP: Record<RunStep, Stage> = {
  prepare: 'working',
  setup: 'working',
  agent: 'working',
  collect: 'working',
  verify: 'verifying',
  push: 'publishing',
  open: 'publishing',
  finished: 'publishing',
};

function placeByRun(run: RunFacts): Placement {
  const { why } = run;
  if (run.state === 'queued') return { stage: 'queued', mover: 'skep', why, lead: null };
  if (run.state === 'working') {
    return {
      stage: STAGE_OF_STEP[run.step],
      mover: run.step === 'agent' ? 'agent' : 'skep',
      why,
      lead: null,
    };
  }
  const lead = runActions(run)[0]?.id;
  return { stage: 'needs-you', mover: 'owner', why, lead: lead && lead !== 'discard' ? lead : null };
}

function placeIssue(facts: ItemFacts): Placement {
  const { item, run } = facts;
  const hold = holdObstacle(facts);
  const untrusted = trustObstacle(item);
  if (run && isLive(run.state)) {
    // A hold or an edit stops a run at its push or its next turn. Until then, what the run is doing matters more.
    const atPush = run.state === 'working' && STAGE_OF_STEP[run.step] === 'publishing';
    const canBeStopped = atPush || run.waitsFor === 'answer';
    if (!canBeStopped || workObstacle(facts) === null) return placeByRun(run);
  }
  if (hold) return { stage: 'held', mover: 'nobody', why: hold, lead: null };
  const covered = supersededObstacle(facts);
  if (covered) return { stage: 'covered', mover: 'other', why: covered, lead: null };
  if (untrusted) return { stage: 'triage', mover: 'owner', why: untrusted, lead: 'accept' };
  if (run?.state === 'failed') return { stage: 'failed', mover: 'owner', why: run.why, lead: 'retry' };
  const why = run?.state === 'stopped' ? run.why : 'Ready for an agent.';
  return { stage: 'actionable', mover: 'nobody', why, lead: 'fix' };
}

function evidence({ run, verified }: ItemFacts, pull: Entry): string {
  const passed = pull.checks?.some(({ state }) => state === 'passed') ? ' Checks passed.' : '';
  if (!pull.own) return `Opened by ${pull.author}, into ${pull.pull?.baseRef}.${passed}`;
  if (run?.pushedSha !== pull.pull?.headSha) return `It has new commits that Skep has not verified.${passed}`;
  if (run?.baseBranch !== pull.pull?.baseRef) return `It now targets ${pull.pull?.baseRef}.${passed}`;
  if (verified === 'passed') return `Verified.${passed}`;
  if (verified === 'failed') return `The verify command failed, and you let it through.${passed}`;
  return `Not verified: there is no verify command.${passed}`;
}

function placePull(facts: ItemFacts, pull: Entry, now: number): Placement {
  const merge = pull.outgoing.find(({ write }) => write.kind === 'merge');
  if (merge) return { stage: 'merging', mover: 'skep', why: merge.reason ?? 'Merging.', lead: null };
  if (facts.run && isReworking(facts)) return placeByRun(facts.run);
  const why = mergeObstacle(facts);
  if (why !== null) {
    if (holdObstacle(facts)) return { stage: 'held', mover: 'nobody', why, lead: null };
    if (facts.issue && facts.issue.state !== 'open')
      return { stage: 'needs-you', mover: 'owner', why, lead: 'close' };
    if (pull.pull?.draft) return { stage: 'draft', mover: 'other', why, lead: null };
    if (!pull.checks?.some(({ state }) => state === 'failed')) {
      return { stage: 'checking', mover: 'other', why, lead: null };
    }
    return {
      stage: 'checks-failed',
      mover: pull.own ? 'owner' : 'other',
      why,
      lead: pull.own ? 'diff' : null,
    };
  }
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
    why: pull.mergeFailure ? `Not merged: ${pull.mergeFailure}` : evidence(facts, pull),
    lead: seenBySkep ? 'merge' : 'diff',
    expiresAt: conflictAt,
  };
}

export function place(facts: ItemFacts, now: number): Placement {
  const { item, pull } = facts;
  if (item.state === 'merged') return { stage: 'merged', mover: 'nobody', why: 'Merged.', lead: null };
  if (item.state === 'closed') return { stage: 'closed', mover: 'nobody', why: 'Closed.', lead: null };
  const closing = [facts.issue, pull].find((entry) => entry?.state === 'open' && isClosing(entry));
  if (closing) return { stage: 'closed', mover: 'skep', why: `Closing #${closing.number}.`, lead: null };
  return pull ? placePull(facts, pull, now) : placeIssue(facts);
}
