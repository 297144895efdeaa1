import { DECLINED, exclusionOf, waitOf } from './eligibility.ts';
import type { ItemFacts } from './facts.ts';
import { isForgiven, MOST_FAILURES, unaskedTake } from './lanes.ts';
import {
  holdObstacle,
  isClosing,
  isLive,
  supersededObstacle,
  trustObstacle,
  workObstacle,
} from './obstacles.ts';
import { placeLacking, placeMarked } from './owners-moves.ts';
import { placeByRun, type Placement } from './place-by-run.ts';
import { placePull } from './place-pull.ts';

function placeActionable(facts: ItemFacts, now: number): Placement {
  const { item, run } = facts;
  const take = unaskedTake(facts);
  if (!take) {
    const idle = item.keptBack ? 'You kept it back, so it starts only when you ask.' : 'Ready for an agent.';
    return {
      stage: 'actionable',
      mover: 'nobody',
      why: run?.state === 'stopped' ? run.why : idle,
      lead: 'fix',
    };
  }
  const why = run?.state === 'failed' ? `Skep will try again. ${run.why}` : `In the queue for ${take.role}.`;
  return {
    stage: 'actionable',
    mover: 'skep',
    why,
    lead: 'fix',
    ...(now < take.from ? { expiresAt: take.from } : { lane: take.role }),
  };
}

function placeIssue(facts: ItemFacts, now: number): Placement {
  const { item, run } = facts;
  const hold = holdObstacle(facts);
  const untrusted = trustObstacle(item);
  if (run && isLive(run.state)) {
    // A hold or an edit stops a run at its push or its next turn. Until then, what the run is doing matters more.
    const atPush = run.state === 'working' && placeByRun(run).stage === 'publishing';
    const canBeStopped = atPush || run.waitsFor === 'answer';
    if (!canBeStopped || workObstacle(facts) === null) return placeByRun(run);
  }
  if (hold) return { stage: 'held', mover: 'nobody', why: hold, lead: null };
  const marked = placeMarked(facts, untrusted ? 'accept' : 'direct');
  if (marked) return marked;
  const covered = supersededObstacle(facts, false);
  if (covered) return { stage: 'covered', mover: 'other', why: covered, lead: null };
  if (run?.state === 'failed' && !isForgiven(facts) && !item.declined && !untrusted && !unaskedTake(facts)) {
    const parked = facts.failures >= MOST_FAILURES ? `Parked after ${facts.failures} failures. ` : '';
    return { stage: 'failed', mover: 'owner', why: parked + run.why, lead: 'retry' };
  }
  const exclusion = exclusionOf(facts) ?? (item.declined ? DECLINED : null);
  if (exclusion)
    return { stage: 'outside', mover: 'nobody', why: exclusion.why, lead: null, outside: exclusion.reason };
  if (untrusted)
    return { stage: 'triage', mover: 'owner', why: untrusted, lead: 'accept', outside: 'untrusted' };
  const wait = waitOf(facts);
  if (wait?.stage === 'epic' && facts.children.open === 0) return { ...wait, mover: 'owner', lead: 'close' };
  if (wait) return { ...wait, mover: 'other', lead: null };
  return placeActionable(facts, now);
}

export function place(facts: ItemFacts, now: number): Placement {
  const { item, pull } = facts;
  if (item.state === 'merged') return { stage: 'merged', mover: 'nobody', why: 'Merged.', lead: null };
  if (item.state === 'closed') return { stage: 'closed', mover: 'nobody', why: 'Closed.', lead: null };
  const lacking = placeLacking(facts);
  if (lacking) {
    // A comment or a label that cannot be written stops no review, repair or merge.
    const { todo, expiresAt } = pull ? placePull(facts, pull, now) : lacking;
    return { ...lacking, todo, expiresAt };
  }
  const closing = [facts.issue, pull].find((entry) => entry?.state === 'open' && isClosing(entry));
  if (closing) return { stage: 'closed', mover: 'skep', why: `Closing #${closing.number}.`, lead: null };
  return pull ? placePull(facts, pull, now) : placeIssue(facts, now);
}
