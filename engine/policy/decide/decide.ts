import type { ModelAnswer, Move } from '../../contract/decide.ts';
import type { Case, Proposal, Refusal } from './case.ts';
import { MOVE_DATA, movesToOffer, openMoves } from './moves.ts';
import { railAgainst } from './rails.ts';
import { byRule } from './rules.ts';

/** The model's part: switched off, not yet heard, ended with no answer, or what it said. */
export type Advice = 'off' | 'unheard' | 'silent' | ModelAnswer;

export type Decision = Proposal | (Refusal & { dropped?: string; offered?: Move[] });

/** Any model may hand the decision back. */
export const LEAVE = 'leave';

function left(rule: string, why: string): Refusal {
  return { move: null, rule, why };
}

/** What is wrong with a model's answer, in words for the model and for the owner. */
export function flawOf({ move, message }: ModelAnswer, offered: Move[]): string | null {
  if (move === LEAVE) return null;
  const chosen = offered.find((one) => one === move);
  if (!chosen) return `"${move}" is not a move that Skep may make here.`;
  return MOVE_DATA[chosen].offer?.needsMessage && !message.trim() ? `"${move}" needs a message.` : null;
}

function byModel(of: Case, advice: Advice): Decision {
  // A person's pull request has only moves that rules make, so no model ever reads one here.
  const offered = movesToOffer(of);
  const noRule = of.tried.length > 0 ? 'Skep has tried what its rules advise' : 'No rule fits';
  if (offered.length === 0) return left('no-rule', `${noRule}. ${of.standing.why}`);
  if (advice === 'off') return left('model-off', `${noRule}, and asking a model is switched off.`);
  if (advice === 'unheard') return { ...left('model', `${noRule}.`), offered };
  if (advice === 'silent') return left('model', `${noRule}, and the model gave no answer.`);
  const flaw = flawOf(advice, offered);
  if (flaw) return { ...left('model', `${noRule}.`), dropped: `The model's answer was dropped: ${flaw}` };
  if (advice.move === LEAVE) return left('model', advice.why);
  const move = advice.move as Move;
  return {
    move,
    rule: 'model',
    why: advice.why,
    message: MOVE_DATA[move].offer!.needsMessage ? advice.message : null,
  };
}

/** Rules first, then a model, and the rails last, over both. */
export function decide(of: Case, advice: Advice, now: number): Decision {
  if (of.standing.mover !== 'owner')
    return left('not-needed', `It does not wait for you. ${of.standing.why}`);
  const ruled = byRule(of, openMoves(of), now);
  // What a rail keeps for the owner is not worth a model's tokens.
  const decision = ruled ?? railAgainst(of, null) ?? byModel(of, advice);
  return (decision.move && railAgainst(of, decision.move)) ?? decision;
}
