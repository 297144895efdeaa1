import { pace, partsOf } from './pace.ts';

export interface Line {
  number: number;
  text: string;
}

/** One side of a change. */
export interface Version {
  path: string;
  /** The folded path. */
  name: string;
  mode: string;
  /** Null if it was too large to read. */
  text: string | null;
}

/** All that a rule sees. */
export interface ChangedFile {
  path: string;
  /** The folded path, or that of a symbolic link to it. */
  name: string;
  before: Version | null;
  after: Version | null;
  added: Line[];
  removed: Line[];
}

export interface Finding {
  detail: string;
  line?: number | null;
}

const WINDOW = 4000;
/** More than any pattern spans. */
const OVERLAP = 1000;

/** Lines that only one side has. A line that only moved, or changed its ending, is in neither list. */
export async function compareLines(
  before: string,
  after: string,
): Promise<Pick<ChangedFile, 'added' | 'removed'>> {
  const [old, now] = [await commandLines(before), await commandLines(after)];
  return { added: await without(now, old), removed: await without(old, now) };
}

/** A command that goes on over several lines is one line. Blank lines are left out. */
async function commandLines(text: string): Promise<Line[]> {
  const lines: Line[] = [];
  let number = 0;
  let goesOn = false;
  for await (const whole of partsOf(text)) {
    number++;
    const line = whole.trimEnd();
    const part = line.endsWith('\\') ? line.slice(0, -1) : line;
    if (goesOn) lines.at(-1)!.text += part;
    else if (line) lines.push({ number, text: part });
    goesOn = line.endsWith('\\') || line.endsWith(' |');
  }
  return lines;
}

async function without(lines: Line[], others: Line[]): Promise<Line[]> {
  const counts = new Map<string, number>();
  for (const { text } of others) {
    await pace();
    counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const left: Line[] = [];
  for (const line of lines) {
    await pace();
    const count = counts.get(line.text);
    if (count) counts.set(line.text, count - 1);
    else left.push(line);
  }
  return left;
}

/** The lines that pass the test, which sees runs of spaces as one, and a long line in overlapping parts. */
export async function linesWhere(lines: Line[], test: (text: string) => boolean): Promise<Line[]> {
  const found: Line[] = [];
  for (const line of lines) {
    let part = '';
    for (let start = 0; start < line.text.length; start += WINDOW) {
      await pace();
      part = (part.slice(-OVERLAP) + line.text.slice(start, start + WINDOW)).replace(/\s{2,}|\t/g, ' ');
      if (!test(part)) continue;
      found.push(line);
      break;
    }
  }
  return found;
}

export async function countLines(lines: Line[], pattern: RegExp): Promise<number> {
  return (await linesWhere(lines, (text) => pattern.test(text))).length;
}

export type Signs = [detail: string, pattern: RegExp][];

/** The first line that shows each sign. */
export async function findSigns(lines: Line[], signs: Signs): Promise<Finding[]> {
  const suspects = await linesWhere(lines, (text) => signs.some(([, pattern]) => pattern.test(text)));
  const findings: Finding[] = [];
  for (const [detail, pattern] of signs) {
    const [line] = await linesWhere(suspects, (text) => pattern.test(text));
    if (line) findings.push({ detail, line: line.number });
  }
  return findings;
}

export function isUnread({ before, after }: ChangedFile): boolean {
  return before?.text === null || after?.text === null;
}
