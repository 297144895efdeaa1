import type { FileDiff } from '#contract/diff.ts';

export interface CodeLine {
  kind: 'added' | 'removed' | 'same';
  path: string;
  text: string;
  before: number | null;
  after: number | null;
  /** Ends in CR LF. Shown, or a change of line ends would look like no change. */
  crlf: boolean;
}

export type DiffLine = { kind: 'file'; file: FileDiff } | { kind: 'note'; text: string } | CodeLine;

const OMITTED = {
  binary: 'Not shown: this is a binary file.',
  'too-large': 'Not shown: this change is too large.',
};

export function linesOf(file: FileDiff): DiffLine[] {
  const lines: DiffLine[] = [{ kind: 'file', file }];
  if (file.from) lines.push({ kind: 'note', text: `Renamed from ${file.from}` });
  if (file.omitted) lines.push({ kind: 'note', text: OMITTED[file.omitted] });

  let before = 0;
  let after = 0;
  for (const line of file.patch.split('\n')) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (hunk || line.startsWith('\\')) lines.push({ kind: 'note', text: line.replace(/^\\ |\r$/, '') });
    else if (line !== '') {
      const kind = line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : 'same';
      const crlf = line.endsWith('\r');
      lines.push({
        kind,
        path: file.path,
        text: line.slice(1, crlf ? -1 : undefined),
        before: kind === 'added' ? null : before++,
        after: kind === 'removed' ? null : after++,
        crlf,
      });
    }
  }
  return lines;
}

export type KeyedLine = DiffLine & { key: string };

/** A key names a line by its content and which repeat of that it is, so it holds when lines are added above. */
export function keyedLinesOf(file: FileDiff): KeyedLine[] {
  const repeats = new Map<string, number>();
  return linesOf(file).map((line) => {
    const content = line.kind === 'file' ? 'file' : `${line.kind} ${line.text.slice(0, 200)}`;
    const repeat = (repeats.get(content) ?? 0) + 1;
    repeats.set(content, repeat);
    return { ...line, key: `${repeat} ${file.path}\n${content}` };
  });
}
