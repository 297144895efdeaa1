import type { CheckedInput } from '../../contract/index.ts';
import { liveRun, type Case, type Proposal } from './case.ts';
import { trustedRival } from './moves.ts';

/** The owner's own calls that a delegate may make. It is handed no others. */
export type DelegatedCall =
  | 'items.close'
  | 'items.direct'
  | 'items.reevaluate'
  | 'items.update'
  | 'messages.answer'
  | 'runs.retry'
  | 'pulls.repair'
  | 'pulls.review'
  | 'pulls.postReview';

export type Order = { [Name in DelegatedCall]: { call: Name; input: CheckedInput<Name> } }[DelegatedCall];

const SIGNATURE = '_Decided by Skep, at the request of the maintainer._';

function signed(text: string): string {
  return `${text}\n\n${SIGNATURE}`;
}

/** The one call that carries a decision out. */
export function orderFor(of: Case, { move, why, message }: Proposal): Order {
  const { facts, ask, original } = of;
  const { ref: item, pull } = facts.pull ?? facts.item;
  const head = { item, headSha: pull?.headSha ?? '' };
  const rival = trustedRival(of);
  const note = message === null ? undefined : signed(message);
  const closing = { item, note: signed(why) };
  const retry = (): Order => ({ call: 'runs.retry', input: { run: facts.run!.id, note } });
  switch (move) {
    case 'finish':
      return { call: 'items.close', input: { ...closing, as: 'done' } };
    case 'duplicate':
      return { call: 'items.close', input: { ...closing, as: 'duplicate', of: `#${original}` } };
    case 'supersede':
      return {
        call: 'items.close',
        input: rival ? { ...closing, as: 'superseded', of: `#${rival}` } : { ...closing, as: 'done' },
      };
    case 'decline':
      return { call: 'items.close', input: { ...closing, as: 'declined' } };
    case 'retry':
      return retry();
    case 'answer':
      return { call: 'messages.answer', input: { message: ask!.id, answer: note! } };
    case 'direct':
      return { call: 'items.direct', input: { item, text: note! } };
    case 'send-back':
      return liveRun(of) ? retry() : { call: 'pulls.repair', input: { ...head, note } };
    case 'reevaluate':
      return { call: 'items.reevaluate', input: { item } };
    case 'update':
      return { call: 'items.update', input: head };
    case 'review':
      return { call: 'pulls.review', input: head };
    case 'pass-on':
      return { call: 'pulls.postReview', input: head };
  }
}

/** The words that go out with it, to an agent or to the forge. */
export function wordsOf({ input }: Order): string | null {
  const { note, text, answer } = input as Partial<Record<string, string>>;
  return note ?? text ?? answer ?? null;
}
