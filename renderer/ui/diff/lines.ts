import type { FileDiff } from '#contract/diff.ts';
import type { Hunk } from './colour/inks.ts';

export interface CodeLine {
  kind: 'added' | 'removed' | 'same';
  path: string;
  text: string;
  before: number | null;
  after: number | null;
  /** Ends in CR LF. Shown, or a change of line ends would look like no change. */
  crlf: boolean;
  hunk: Hunk;
  /** Where `text` starts in the hunk's. */
  offset: number;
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

  for (const section of file.patch.split(/\n(?=@@ )/)) {
    const [header = '', ...body] = section.split('\n');
    const starts = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(header);
    if (!starts) continue;
    lines.push({ kind: 'note', text: header.replace(/\r$/, '') });
    const hunk = { path: file.path, text: section.slice(header.length + 1) };
    let [before, after, offset] = [Number(starts[1]), Number(starts[2]), 1];
    for (const line of body) {
      if (line.startsWith('\\')) lines.push({ kind: 'note', text: line.slice(2) });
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
          hunk,
          offset,
        });
      }
      offset += line.length + 1;
    }
  }
  return lines;
}
