/** One byte for each character of a hunk: its place in `INKS`, plus `CHANGED`. The text itself never comes back. */
export type Inks = Uint8Array<ArrayBuffer>;

export interface Inked {
  inks: Inks;
  isWhole: boolean;
}

export const INKS = ['plain', 'comment', 'keyword', 'string', 'constant', 'name'] as const;
export type Ink = (typeof INKS)[number];

/** The character is in a word that differs from the line that this one replaces, or is replaced by. */
export const CHANGED = 0x80;

/** A longer line is left plain: it is minified, and grammars can take minutes over it. */
export const LONGEST_COLOURED = 1000;

export interface Hunk {
  path: string;
  /** Its lines as git printed them, without the `@@` line. */
  text: string;
}

export interface HunkLine {
  sign: string;
  code: string;
  /** Where `code` starts in the hunk's text. */
  offset: number;
}

export function hunkLines(text: string): HunkLine[] {
  let next = 0;
  return text.split('\n').flatMap((line) => {
    const offset = next + 1;
    next += line.length + 1;
    return /^[-+ ]/.test(line) ? { sign: line[0]!, code: line.slice(1), offset } : [];
  });
}
