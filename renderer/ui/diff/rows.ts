import type { FileDiff } from '#contract/diff.ts';
import type { Look } from '../command.ts';
import { linesOf, type CodeLine } from './lines.ts';

/** Laying out a minified line whole would take seconds, so a longer one is spread over several rows. */
const LONGEST_ROW = 1000;

/** What a reviewer or the sentinel says about a place in the change. */
export interface Remark {
  id: string;
  path: string | null;
  /** In the new version of the file. */
  line: number | null;
  look: Look;
  title: string;
  detail: string;
  isMarkdown: boolean;
  by: string;
}

export interface CodeRow {
  kind: 'code';
  key: string;
  line: CodeLine;
  /** The part of the line's text that this row shows. */
  from: number;
  to: number;
}

export type Row =
  | CodeRow
  | { kind: 'file'; key: string; file: FileDiff }
  | { kind: 'note'; key: string; text: string }
  | { kind: 'remark'; key: string; remark: Remark; /** The diff lacks its line. */ astray: boolean };

/** A key names a row by its content and which repeat of that it is, so it holds when lines are added above. */
export function rowsOf(file: FileDiff): Row[] {
  const repeats = new Map<string, number>();
  const keyOf = (content: string): string => {
    const repeat = (repeats.get(content) ?? 0) + 1;
    repeats.set(content, repeat);
    return `${repeat} ${file.path}\n${content}`;
  };
  const rows: Row[] = [];
  for (const line of linesOf(file)) {
    if (line.kind === 'file') rows.push({ ...line, key: keyOf('file') });
    else if (line.kind === 'note') rows.push({ ...line, key: keyOf(`note ${line.text.slice(0, 200)}`) });
    else {
      const content = `${line.kind} ${line.text.slice(0, 200)}`;
      for (let from = 0, to = -1; to < line.text.length; from = to) {
        to = rowEnd(line.text, from);
        rows.push({ kind: 'code', key: keyOf(content), line, from, to });
      }
    }
  }
  return rows;
}

function rowEnd(text: string, from: number): number {
  const end = Math.min(text.length, from + LONGEST_ROW);
  const splitsCharacter = text.codePointAt(end - 1)! > 0xffff;
  return splitsCharacter ? end + 1 : end;
}

export function endsLine(row: CodeRow): boolean {
  return row.to === row.line.text.length;
}

export function remarkRow(remark: Remark, astray: boolean): Row {
  return { kind: 'remark', key: `remark ${remark.id}`, remark, astray };
}

/** Puts each of a file's remarks under its line, or under the file's name if the diff lacks that line. */
export function withRemarks(rows: Row[], remarks: Remark[]): Row[] {
  if (remarks.length === 0) return rows;
  const unplaced = Map.groupBy(remarks, ({ line }) => line ?? 0);
  const body: Row[] = [];
  for (const row of rows.slice(1)) {
    body.push(row);
    if (row.kind !== 'code' || !endsLine(row) || !row.line.after) continue;
    for (const remark of unplaced.get(row.line.after) ?? []) body.push(remarkRow(remark, false));
    unplaced.delete(row.line.after);
  }
  const astray = [...unplaced.values()].flat().map((remark) => remarkRow(remark, remark.line !== null));
  return [rows[0]!, ...astray, ...body];
}
