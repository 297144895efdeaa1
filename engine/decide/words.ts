import { upperFirst } from 'es-toolkit';
import { truncate } from 'es-toolkit/compat';
import prettyMs from 'pretty-ms';
import { MOST_PREVIEW_WORDS, type DecisionPreview, type Move } from '../contract/decide.ts';
import { matterOf, type Case } from '../policy/decide/case.ts';
import type { Decision } from '../policy/decide/decide.ts';
import { effectOf } from '../policy/decide/effect.ts';
import { moveInWords } from '../policy/decide/moves.ts';

export type Words = Pick<DecisionPreview, 'title' | 'note' | 'would' | 'why' | 'next'>;

const MOST_WORDS = { title: 8, note: 16 };
/** Some scripts have no spaces, and a pasted hash is one word. */
const LETTERS_A_WORD = 10;
/** After these the item goes on along the road to a merge. */
const GOES_ON: Move[] = ['retry', 'answer', 'direct', 'send-back', 'update', 'review', 'reevaluate'];

function wordsIn(text: string | null): string[] {
  return text?.match(/\S+/g) ?? [];
}

function clip(text: string, most: number): string {
  const words = wordsIn(text);
  const kept = words.slice(0, most).join(' ') + (words.length > most ? '…' : '');
  return truncate(kept, { length: most * LETTERS_A_WORD, omission: '…' });
}

/** `would` and `next` are Skep's own few words. The rest may be anybody's, and gets the room that is left. */
export function fitted({ would, next, ...free }: Words): Words {
  const title = clip(free.title, MOST_WORDS.title);
  const note = free.note && clip(free.note, MOST_WORDS.note);
  const room = MOST_PREVIEW_WORDS - [title, note, would, next].flatMap(wordsIn).length;
  return { title, note, would, why: clip(free.why, room), next };
}

export function expectation(move: Move, of: Case): string {
  return effectOf({ move, matter: matterOf(of) }).words((of.facts.pull ?? of.facts.item).number);
}

/** Skep gives no word to merge, but it must not hide that one has been given. */
function mayMergeAfter(move: Move, { facts: { pull, work } }: Case): boolean {
  return GOES_ON.includes(move) && (work.level === 6 || Boolean(pull?.head?.approvedAt));
}

export function decisionInWords(
  of: Case,
  decision: Decision,
  withinMs: number,
  earlier: string | null,
): Words {
  const said = { title: of.facts.item.title, why: decision.why };
  const note = earlier && `It had no effect when Skep decided to ${earlier}.`;
  if (decision.move) {
    const within = prettyMs(withinMs, { verbose: true, unitCount: 2 });
    const merge = mayMergeAfter(decision.move, of) ? ' It may then merge.' : '';
    const next = `${expectation(decision.move, of)} within ${within}, or Skep tells you.${merge}`;
    return fitted({ ...said, note, would: `${upperFirst(moveInWords(decision.move, of))}.`, next });
  }
  if (decision.offered)
    return fitted({
      ...said,
      note,
      would: 'Ask a model.',
      next: 'You see its answer before anything is done.',
    });
  const would = of.standing.mover === 'owner' ? 'Leave this to you.' : 'Do nothing.';
  return fitted({ ...said, note: decision.dropped ?? note, would, next: 'Nothing changes.' });
}

/** For a second click, while the first decision is still open. */
export function earlierInWords(
  { facts }: Case,
  { did, expects, isLate }: { did: string; expects: string; isLate: boolean },
  why: string,
): Words {
  return fitted({
    title: facts.item.title,
    note: isLate
      ? `Skep decided to ${did}, but that has not taken effect.`
      : `Skep has already decided to ${did}.`,
    would: 'Do nothing more.',
    why,
    next: isLate ? 'It stays in the Inbox until it moves.' : `${expects}, or Skep tells you.`,
  });
}
