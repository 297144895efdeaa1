import { inkChangedWords } from './changed-words.ts';
import { hunkLines, type Hunk, type Inks } from './inks.ts';
import { inkSyntax } from './syntax.ts';

export async function inkHunk({ path, text }: Hunk): Promise<Inks> {
  const lines = hunkLines(text);
  const inks = new Uint8Array(text.length);
  const [old, next] = ['+', '-'].map((other) => lines.filter(({ sign }) => sign !== other));
  // The new version comes last, and so decides the lines that both have.
  if (next!.length < lines.length) await inkSyntax(path, old!, inks);
  await inkSyntax(path, next!, inks);
  inkChangedWords(lines, inks);
  return inks;
}
