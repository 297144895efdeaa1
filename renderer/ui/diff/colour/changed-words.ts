import { diffArrays } from 'diff';
import { CHANGED, LONGEST_COLOURED, type HunkLine, type Inks } from './inks.ts';

const WORDS = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu;
const MOST_EDITS = 40;
/** Lines with less than this in common are a rewrite, where marks would only be noise. */
const LEAST_SHARED = 0.5;

/** Pairs each run of removed lines with the added ones that follow it, in order. */
export function inkChangedWords(lines: HunkLine[], inks: Inks): void {
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { 1: removed, 2: added, index } of signs.matchAll(/(-+)(\+*)/g)) {
    for (let pair = 0; pair < Math.min(removed!.length, added!.length); pair++)
      inkPair(lines[index + pair]!, lines[index + removed!.length + pair]!, inks);
  }
}

function inkPair(old: HunkLine, next: HunkLine, inks: Inks): void {
  if (Math.max(old.code.length, next.code.length) > LONGEST_COLOURED) return;
  const [before, after] = [old.code.match(WORDS) ?? [], next.code.match(WORDS) ?? []];
  const parts = (diffArrays<string>(before, after, { maxEditLength: MOST_EDITS }) ?? []).map((part) => ({
    ...part,
    text: part.value.join(''),
  }));
  const shared = parts.flatMap(({ added, removed, text }) => (added || removed ? [] : text)).join('');
  if (shared.trim().length < LEAST_SHARED * Math.min(old.code.trim().length, next.code.trim().length)) return;

  let [oldAt, nextAt] = [old.offset, next.offset];
  for (const { added, removed, text } of parts) {
    const start = added ? nextAt : oldAt;
    if (added || removed) for (let at = start; at < start + text.length; at++) inks[at]! |= CHANGED;
    if (!added) oldAt += text.length;
    if (!removed) nextAt += text.length;
  }
}
