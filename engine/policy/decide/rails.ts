import type { Move } from '../../contract/decide.ts';
import type { Standing } from '../../contract/items.ts';
import { hasRight } from '../../contract/levels.ts';
import type { ItemFacts } from '../facts.ts';
import { humanObstacle } from '../needs-human.ts';
import { alertObstacle, holdObstacle, trustObstacle, waitingWorkflows } from '../obstacles.ts';
import { reviewStateOf, strangerObstacle } from '../reviews.ts';
import { liveRun, type Case, type Refusal } from './case.ts';

const RAILS = {
  held: 'It is on hold, and Skep never touches what is held.',
  sentinel: 'It has a sentinel alert, which only you can clear.',
  outsider: "Only you can accept an outsider's work or words.",
  permission: 'Its agent may be asking for access, which only you can grant.',
  access: 'It waits for a permission that only you can give.',
  marked: 'It is marked needs-human, and taking that off could let it merge.',
  unasked: 'Nobody asked for this work, and your word on it could let it merge.',
  reviewer: 'Its reviewer waits for you, and Skep never steers one.',
  push: 'Only you can let this commit be pushed.',
  merge: 'What is left is the word to merge it, which Skep never gives for you.',
};

/** No answer could grant any of these, but an agent that asks for one needs a person. */
const ACCESS =
  /\b(access|permissions?|credentials?|passwords?|secrets?|tokens?|(api|deploy|ssh|signing|private|secret)[ -]?keys?|ssh|network|sudo|sandbox|hosts?|log ?in|sign[ -]in)\b/i;

const VOUCHING: (Move | null)[] = ['retry', 'send-back', 'direct'];

function rail(id: keyof typeof RAILS): Refusal {
  return { move: null, rule: `rail-${id}`, why: RAILS[id] };
}

/** Why Skep may decide nothing at all about an item. It needs only the facts, so the derivation can ask. */
export function reserved(facts: ItemFacts, { stage }: Pick<Standing, 'stage'>): Refusal | null {
  const { pull, run, work } = facts;
  if (holdObstacle(facts)) return rail('held');
  if (alertObstacle(facts)) return rail('sentinel');
  if (pull && strangerObstacle(pull, work)) return rail('outsider');
  if (stage === 'unauthorized' || (pull && waitingWorkflows(pull).length > 0)) return rail('access');
  if (pull && humanObstacle(facts)) return rail('marked');
  // Skep cannot read what a terminal asks.
  if (run?.waitsFor === 'terminal') return rail('permission');
  const review = reviewStateOf(facts).state;
  // A word to a reviewer could become its approval.
  if (review === 'reviewing') return rail('reviewer');
  const isWanted = pull?.head?.heldBack?.cause !== 'duplicate';
  return stage === 'ready' && isWanted && review !== 'due' && review !== 'failed' ? rail('merge') : null;
}

/** These make the run the owner's, which at level 6 lifts the gates that hold what Skep began for itself. */
function wouldVouch({ run, issue, work }: ItemFacts, move: Move | null): boolean {
  if (work.level < 6 || run?.authority !== 'level' || !VOUCHING.includes(move)) return false;
  return !issue || issue.selfAccepted || !hasRight(run.role, work.level, 'pulls');
}

/** Why Skep may not make this move, whoever thought of it. Null stands for any move that is not named here. */
export function railAgainst(of: Case, move: Move | null): Refusal | null {
  const { facts, standing, ask, concerns } = of;
  const whole = reserved(facts, standing);
  if (whole) return whole;
  if (ask && (ask.kind === 'permission' || ACCESS.test([ask.text, ...ask.options].join(' '))))
    return rail('permission');
  if (wouldVouch(facts, move)) return rail('unasked');
  // A direction takes the mark off.
  if (move === 'direct' && facts.work.level === 6 && humanObstacle(facts)) return rail('marked');
  // Closing lets no agent read anything.
  if (facts.issue && trustObstacle(facts.issue) && move !== 'duplicate' && move !== 'supersede')
    return rail('outsider');
  if (liveRun(of)?.waitsFor === 'approval' && (move !== 'send-back' || concerns.length === 0))
    return rail('push');
  return standing.stage === 'ready' && move !== 'review' && move !== 'supersede' ? rail('merge') : null;
}
