import type { DecisionState, Move } from '../../contract/decide.ts';
import type { Stage } from '../../contract/stages.ts';
import { reviewStateOf } from '../reviews.ts';
import { matterOf, PUSH, type Situation } from './case.ts';

export interface Made {
  move: Move;
  matter: string;
  deadline: number;
  state: DecisionState;
  stage: Stage;
}

/** Of the issue or pull request that the move was made on. `isPosted` is about comments since the decision. */
export type Aftermath = Situation & { isPosted: boolean };

interface Effect {
  words(number: number): string;
  isThere(after: Aftermath, matter: string): boolean;
  /** It takes the item off the owner's hands at once, so an item that is back has had all that it will get. */
  isAtOnce?: true;
}

const CLOSED: Effect = {
  words: (number) => `#${number} closes`,
  isThere: ({ facts }) => facts.item.state !== 'open',
};
const NEW_COMMIT: Effect = {
  words: (number) => `#${number} gets a new commit`,
  isThere: ({ facts }, matter) => facts.pull?.pull?.headSha !== matter,
};
const DELIVERED: Effect = {
  words: () => 'The run delivers its change',
  isThere: ({ facts }) => facts.run?.state === 'done',
  isAtOnce: true,
};
const MOVES_ON: Effect = {
  words: (number) => `#${number} moves on`,
  isThere: ({ standing }) => standing.stage !== 'needs-you',
};

const EFFECTS: Record<Move, Effect> = {
  finish: CLOSED,
  duplicate: CLOSED,
  supersede: CLOSED,
  decline: CLOSED,
  retry: DELIVERED,
  answer: {
    words: () => 'The agent carries on',
    isThere: ({ facts }) => facts.run?.state === 'working' || facts.run?.state === 'done',
  },
  direct: MOVES_ON,
  reevaluate: MOVES_ON,
  'send-back': { ...NEW_COMMIT, isAtOnce: true },
  update: NEW_COMMIT,
  review: {
    words: () => 'A reviewer gives a verdict',
    isThere: ({ facts }) => !['due', 'reviewing', 'failed'].includes(reviewStateOf(facts).state),
    isAtOnce: true,
  },
  'pass-on': { words: () => 'Its author can read it', isThere: ({ isPosted }) => isPosted },
};

const WAKES_RUN: Move[] = ['retry', 'answer', 'send-back'];

export function effectOf({ move, matter }: Pick<Made, 'move' | 'matter'>): Effect {
  return matter === PUSH ? DELIVERED : EFFECTS[move];
}

/** What has become of a decision that is waiting or ineffective. */
export function stateAfter(made: Made, after: Aftermath, now: number): DecisionState {
  const { stage, mover } = after.standing;
  const effect = effectOf(made);
  if (effect.isThere(after, made.matter)) return 'effective';
  const isSameMatter = matterOf(after) === made.matter;
  const isCalledOff = WAKES_RUN.includes(made.move) && after.facts.run?.state === 'stopped';
  if (isCalledOff || mover === 'nobody' || (mover === 'owner' && !isSameMatter)) return 'overtaken';
  // An item that has begun to move again may yet get there, or come back.
  if (made.state === 'ineffective') return stage === made.stage ? 'ineffective' : 'overtaken';
  // A run that is at work has taken the decision up, however long it needs.
  if (WAKES_RUN.includes(made.move) && after.facts.run?.state === 'working') return 'waiting';
  return now >= made.deadline || (mover === 'owner' && effect.isAtOnce) ? 'ineffective' : 'waiting';
}
