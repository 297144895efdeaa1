import { inkChangedWords } from './changed-words.ts';
import { hunkLines, type Hunk, type Inked } from './inks.ts';
import { inkSyntax } from './syntax.ts';

/** A few screens of lines. Ten thousand take about a second. */
const FIRST_LINES = 300;

/** Yields a long hunk's first lines by themselves, since that is where reading starts, and then all of it. */
export async function* inkHunk({ path, text }: Hunk): AsyncGenerator<Inked> {
  const lines = hunkLines(text);
  const [old = [], next = []] = ['+', '-'].map((other) => lines.filter(({ sign }) => sign !== other));
  for (const most of lines.length > 2 * FIRST_LINES ? [FIRST_LINES, Infinity] : [Infinity]) {
    const inks = new Uint8Array(text.length);
    // The new version comes last, and so decides the lines that both have.
    if (next.length < lines.length) await inkSyntax(path, old.slice(0, most), inks);
    await inkSyntax(path, next.slice(0, most), inks);
    inkChangedWords(lines.slice(0, most), inks);
    yield { inks, isWhole: most === Infinity };
  }
}
