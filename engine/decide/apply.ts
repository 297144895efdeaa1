import type { AppliedDecision } from '../contract/decide.ts';
import { messageOf, SkepError } from '../contract/errors.ts';
import { record } from '../ledger/audit.ts';
import { openDecisionOn, updateDecision } from '../ledger/decisions.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { matterOf } from '../policy/decide/case.ts';
import { moveInWords } from '../policy/decide/moves.ts';
import { orderFor, type DelegatedCall } from '../policy/decide/order.ts';
import { expectation } from './words.ts';
import { decisions } from '../store/tables/decisions.ts';
import type { Handlers } from '../views/subject.ts';
import type { Effects } from './effects.ts';
import { weigh } from './preview.ts';

export type Delegated = Pick<Handlers, DelegatedCall>;

/**
 * Decides again, and goes on only if that gives what was previewed. The decision is stored in the same turn, and
 * before it is carried out: a second click then finds it, and after a crash it is reported as having had no effect.
 */
export async function applyDecision(
  ledger: Ledger,
  { calls, effects }: { calls: Delegated; effects: Effects },
  itemId: number,
  token: string,
): Promise<AppliedDecision> {
  const { of, decision, preview } = weigh(ledger, itemId);
  if (preview.state === 'decided') throw new SkepError('refused', preview.note!);
  if (!decision?.move || preview.token !== token)
    throw new SkepError(
      'refused',
      `${preview.item} has changed since the preview, so nothing was done. Look at it again.`,
    );

  const { move, rule, why } = decision;
  const about = { repoId: itemById(ledger, itemId).repoId, itemId };
  const at = ledger.now();
  const made = ledger.store.write(() => {
    const earlier = openDecisionOn(ledger, itemId);
    if (earlier) updateDecision(ledger, earlier.id, { state: 'overtaken' });
    const did = moveInWords(move, of);
    const text = `Delegated: ${did}, by ${rule === 'model' ? "a model's advice" : `the rule "${rule}"`}. ${why}`;
    record(ledger, { ...about, actor: 'skep', action: 'decision.delegated', runId: preview.run, text });
    return ledger.db
      .insert(decisions)
      .values({
        itemId,
        targetId: (of.facts.pull ?? of.facts.item).id,
        move,
        rule,
        matter: matterOf(of),
        did,
        expects: expectation(move, of),
        at,
        deadline: at + ledger.settings.current.decide.deadline,
        state: 'waiting',
        stage: of.standing.stage,
      })
      .returning()
      .get();
  });

  const { call, input } = orderFor(of, decision);
  await effects.sparing(made.id, async () => {
    try {
      await (calls[call] as (checked: unknown) => unknown)(input);
    } catch (error) {
      ledger.store.write(() => {
        updateDecision(ledger, made.id, { state: 'failed' });
        const text = `Could not ${made.did}. ${messageOf(error)}`;
        record(ledger, { ...about, actor: 'skep', action: 'decision.failed', text });
      });
      throw error;
    }
  });
  return { did: made.did, expects: made.expects, deadline: made.deadline };
}
