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

export interface Keyed {
  key: number | string;
  /** An earlier row has the same content, so this one may have been given another's key. */
  isRepeat?: true;
}

export interface CodeRow extends Keyed {
  kind: 'code';
  line: CodeLine;
  /** The part of the line's text that this row shows. */
  from: number;
  to: number;
}

export type Row =
  | CodeRow
  | (Keyed & { kind: 'file'; file: FileDiff })
  | (Keyed & { kind: 'note'; text: string })
  | (Keyed & { kind: 'remark'; remark: Remark; /** The diff lacks its line. */ astray: boolean });

/** Numbers, since hashing the text of every line would take longer than all else that opens a large diff. */
let lastKey = 0;

export function rowsOf(file: FileDiff): Row[] {
  const rows: Row[] = [];
  for (const line of linesOf(file)) {
    if (line.kind === 'file' || line.kind === 'note') rows.push({ ...line, key: ++lastKey });
    else {
      for (let from = 0, to = -1; to < line.text.length; from = to) {
        to = rowEnd(line.text, from);
        rows.push({ kind: 'code', key: ++lastKey, line, from, to });
      }
    }
  }
  return rows;
}

function contentOf(row: Row): string {
  if (row.kind === 'code') return `${row.line.kind} ${row.line.text.slice(0, 200)}`;
  return row.kind === 'note' ? `note ${row.text.slice(0, 200)}` : row.kind;
}

/** Knows a row again by its content and which repeat of that it is, so its key holds when lines are added above. */
export function inheritKeys(rows: Row[], earlier: Row[]): void {
  const known = Map.groupBy(earlier, contentOf);
  for (const [content, alike] of Map.groupBy(rows, contentOf))
    for (const [repeat, row] of alike.entries()) {
      row.key = known.get(content)?.[repeat]?.key ?? row.key;
      if (repeat > 0) row.isRepeat = true;
    }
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
