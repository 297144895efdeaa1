import { inWords } from '../contract/intents.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { humanObstacle } from './needs-human.ts';
import { alertObstacle, isLive, isOnItsWay, waitingWorkflows } from './obstacles.ts';
import type { Placement } from './place-by-run.ts';

// Stops that nobody but the owner can get an item past.

export function placeLacking({ issue, pull, run }: ItemFacts): Placement | null {
  const lacking = [issue, pull].flatMap((entry) => entry?.outgoing ?? []).find(({ lacks }) => lacks !== null);
  // While an agent works or asks, that matters more than a label that cannot be set.
  const isAtWork = run && isLive(run.state) && run.step !== 'push' && run.step !== 'open';
  if (!lacking || isAtWork) return null;
  const why = `Skep lacks ${lacking.lacks}, which it needs to ${inWords(lacking.write)}. It goes on once that is granted.`;
  return { stage: 'unauthorized', mover: 'owner', why, lead: 'reevaluate' };
}

export function placeMarked(facts: ItemFacts, lead: Placement['lead']): Placement | null {
  const why = humanObstacle(facts);
  return why ? { stage: 'needs-you', mover: 'owner', why, lead } : null;
}

export function placeWaitingWorkflows(facts: ItemFacts, pull: Entry): Placement | null {
  const names = waitingWorkflows(pull);
  if (names.length === 0) return null;
  if (isOnItsWay(pull, 'approve-workflows'))
    return { stage: 'checking', mover: 'skep', why: 'Letting its workflows run.', lead: null };
  if (!pull.head)
    return {
      stage: 'checking',
      mover: 'skep',
      why: 'The sentinel is reading it.',
      lead: null,
      todo: 'inspect',
    };
  const waits = `Its workflows run only if you let them: ${names.join(', ')}.`;
  const alert = alertObstacle(facts);
  return alert
    ? { stage: 'sentinel', mover: 'owner', why: `${alert} ${waits}`, lead: 'diff' }
    : { stage: 'checking', mover: 'owner', why: waits, lead: 'approve-workflows' };
}
