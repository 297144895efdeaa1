import { MOVES, type Move } from '../../contract/decide.ts';
import { reviewStartObstacle } from '../pull-actions.ts';
import { reviewStateOf } from '../reviews.ts';
import { liveRun, type Case } from './case.ts';

interface MoveData {
  /** Whether it can be made on this item at all. Whether it is wise is for a rule or a model to say. */
  fits(of: Case): boolean;
  /** Ends the sentence "Skep would". */
  words(number: number, of: Case): string;
  /** Set where a model may pick it: what the model is told of it, and whether it must write a message. */
  offer?: { about: string; needsMessage: boolean };
}

function isIdleIssue(of: Case): boolean {
  return !of.facts.pull && !liveRun(of);
}

/** Skep neither closes nor changes a person's pull request as a delegate. */
function isIdleOwnPull(of: Case): boolean {
  return of.facts.pull?.own === true && !liveRun(of);
}

/** The number of a trusted person's pull request for the same issue. */
export function trustedRival({ facts }: Case): number | null {
  return facts.rivals.find(({ trusted }) => trusted)?.number ?? null;
}

export const MOVE_DATA: Record<Move, MoveData> = {
  finish: {
    fits: isIdleIssue,
    words: (number) => `close #${number} as done`,
    offer: { about: 'close the issue, because the code already does what it asks', needsMessage: false },
  },
  duplicate: {
    fits: (of) => isIdleIssue(of) && of.original !== null,
    words: (number, { original }) => `close #${number} as a duplicate of #${original}`,
  },
  supersede: {
    fits: isIdleOwnPull,
    words: (number, of) =>
      `close #${number} as ${trustedRival(of) ? `superseded by #${trustedRival(of)}` : 'no longer needed'}`,
  },
  decline: {
    fits: (of) => isIdleIssue(of) || isIdleOwnPull(of),
    words: (number) => `close #${number} as declined`,
    offer: { about: 'close it, because it should not be done at all', needsMessage: false },
  },
  retry: {
    // A run that is final has met a limit of the owner's, or a refusal that it would meet again.
    fits: (of) =>
      of.standing.stage === 'failed'
        ? of.facts.run?.final === false
        : liveRun(of)?.waitsFor === 'answer' && of.ask === null,
    words: (number) => `send the run for #${number} back to work`,
    offer: { about: 'send its run back to work, with what to do differently', needsMessage: true },
  },
  answer: {
    fits: (of) => liveRun(of)?.waitsFor === 'answer' && of.ask?.kind === 'question',
    words: (number) => `answer the agent's question about #${number}`,
    offer: { about: "answer the agent's question", needsMessage: true },
  },
  direct: {
    fits: (of) => isIdleIssue(of) && of.standing.stage === 'needs-you',
    words: (number) => `give #${number} a direction and take off its needs-human mark`,
    offer: { about: 'settle what is to be done, in a comment that agents follow', needsMessage: true },
  },
  'send-back': {
    fits: (of) =>
      liveRun(of)?.waitsFor === 'approval' ||
      (isIdleOwnPull(of) && Boolean(of.facts.run && of.facts.pull?.head)),
    words: (number) => `send #${number} back to its agent`,
    offer: { about: 'send the change back to its agent, with what to mend', needsMessage: true },
  },
  update: {
    fits: (of) => isIdleOwnPull(of) && of.facts.pull?.pull?.behind === true,
    words: (number) => `bring #${number} up to date`,
  },
  review: {
    // Never after a verdict: asking until a reviewer approves would be a way to a merge.
    fits: ({ facts }) =>
      Boolean(facts.pull?.head) &&
      ['due', 'failed'].includes(reviewStateOf(facts).state) &&
      reviewStartObstacle(facts, facts.pull!) === null,
    words: (number) => `have #${number} reviewed`,
  },
  'pass-on': {
    fits: ({ facts }) => facts.pull?.own === false && reviewStateOf(facts).state === 'changes',
    words: (number) => `post the review on #${number}`,
  },
  reevaluate: {
    fits: ({ facts: { pull }, standing }) =>
      pull?.trouble?.why === standing.why && ['inspect', 'review', 'repair'].includes(pull.trouble.todo),
    words: (number) => `read #${number} afresh and try again`,
  },
};

/** What a rule may do: what fits the item, and has not been tried on the same matter. */
export function openMoves(of: Case): Move[] {
  return MOVES.filter((move) => MOVE_DATA[move].fits(of) && !of.tried.includes(move));
}

/** What a model may pick. It may repeat a move that carries a message, since new words make a new try. */
export function movesToOffer(of: Case): Move[] {
  return MOVES.filter((move) => {
    const { offer, fits } = MOVE_DATA[move];
    return offer && fits(of) && (offer.needsMessage || !of.tried.includes(move));
  });
}

export function moveInWords(move: Move, of: Case): string {
  return MOVE_DATA[move].words((of.facts.pull ?? of.facts.item).number, of);
}
