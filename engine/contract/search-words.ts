// What counts as a word, for the index's queries, for the short lists that need no index, and for marking.

/** Thai, Lao, Burmese, Khmer, kana and Han. The search migration has the same ranges. */
const UNSPACED = String.raw`[\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3040-\u30FF\u3400-\u9FFF\u{20000}-\u{323AF}]`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--\uFE0F]`;
const SPACED_LETTER = `[${LETTER}--${UNSPACED}]`;
const WORD = new RegExp(`[${LETTER}&&${UNSPACED}]+|${SPACED_LETTER}+`, 'gv');
const AFTER_LETTER = new RegExp(`(?<=${SPACED_LETTER})`, 'vy');
const IS_UNSPACED = new RegExp(UNSPACED, 'v');

export interface TextPart {
  text: string;
  matched: boolean;
}

/** Words hold only letters, digits and marks, so nothing in one has a meaning in a pattern or a query. */
export function wordsOf(text: string): string[] {
  return [...new Set(text.normalize('NFC').match(WORD))];
}

export function isUnspaced(word: string): boolean {
  return IS_UNSPACED.test(word);
}

function fold(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036F]/g, '');
}

function startsWord(text: string, start: string): boolean {
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + start.length)) {
    AFTER_LETTER.lastIndex = at;
    if (!AFTER_LETTER.test(text)) return true;
  }
  return false;
}

/** A test of whether each typed word starts a word of a text, or is inside one that has no spaces. */
export function matcherOf(query: string): (text: string) => boolean {
  const typed = wordsOf(query).map(fold).filter(Boolean);
  if (typed.length === 0) return () => query.trim() === '';
  return (text) => {
    const folded = fold(text);
    return typed.every((word) => (isUnspaced(word) ? folded.includes(word) : startsWord(folded, word)));
  };
}

/** Cuts a text into the parts that the query matched and those between. Together they are the text. */
export function markMatches(text: string, query: string): TextPart[] {
  const typed = wordsOf(query).sort((a, b) => b.length - a.length);
  const starts = typed.map(fold).filter(Boolean);
  const unspaced = typed.filter(isUnspaced);
  const inside = unspaced.length > 0 ? new RegExp(unspaced.join('|'), 'g') : null;
  const parts: TextPart[] = [];
  let done = 0;
  function mark(start: number, length: number): void {
    parts.push({ text: text.slice(done, start), matched: false });
    done = start + length;
    parts.push({ text: text.slice(start, done), matched: true });
  }
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (isUnspaced(word)) {
      for (const found of inside ? word.matchAll(inside) : []) mark(index + found.index, found[0].length);
      continue;
    }
    const start = starts.find((one) => fold(word).startsWith(one));
    if (!start) continue;
    let length = 0;
    while (length < word.length && fold(word.slice(0, length + 1)).length <= start.length) length += 1;
    mark(index, length);
  }
  return [...parts, { text: text.slice(done), matched: false }].filter((part) => part.text !== '');
}
