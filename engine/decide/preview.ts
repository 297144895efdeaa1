import type { DecisionPreview } from '../contract/decide.ts';
import { openDecisionOn, whereItStands } from '../ledger/decisions.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Case } from '../policy/decide/case.ts';
import { decide, type Decision } from '../policy/decide/decide.ts';
import { orderFor, wordsOf } from '../policy/decide/order.ts';
import { decisionInWords, earlierInWords } from './words.ts';
import { consultationOn } from './consultations.ts';
import { digestOf, fingerprintOf, readCase } from './read-case.ts';

export interface Weighed {
  of: Case;
  /** Null while an earlier decision stands. */
  decision: Decision | null;
  preview: DecisionPreview;
}

/** What Skep would decide now. It only reads, and both the preview and the act come from it. */
export function weigh(ledger: Ledger, itemId: number): Weighed {
  const of = readCase(ledger, itemId);
  const earlier = openDecisionOn(ledger, itemId);
  const blank = {
    item: of.facts.item.ref,
    move: null,
    message: null,
    token: null,
    run: null,
    deadline: null,
  };

  if (earlier && (earlier.state === 'waiting' || of.standing.mover !== 'owner')) {
    const { rule, deadline, targetId } = earlier;
    const isLate = earlier.state === 'ineffective';
    const words = earlierInWords(of, { ...earlier, isLate }, whereItStands(ledger, targetId));
    const state = isLate ? 'ineffective' : 'decided';
    return { of, decision: null, preview: { ...blank, ...words, state, rule, deadline } };
  }

  const { advice, run, isThinking } = consultationOn(ledger, of);
  const decision = decide(of, advice, ledger.now());
  const words = decisionInWords(of, decision, ledger.settings.current.decide.deadline, earlier?.did ?? null);
  const said = { ...blank, ...words, rule: decision.rule, run: decision.rule === 'model' ? run : null };
  if (decision.move) {
    const token = digestOf([fingerprintOf(of), decision, words.would, words.next]);
    // A reason that is posted is posted as it was shown.
    const shown = { ...decision, why: words.why };
    const message = wordsOf(orderFor(of, shown));
    return { of, decision: shown, preview: { ...said, state: 'proposed', move: shown.move, message, token } };
  }
  const waits = isThinking ? 'thinking' : 'unasked';
  return {
    of,
    decision,
    preview: { ...said, state: decision.offered ? waits : earlier ? 'ineffective' : 'left' },
  };
}
