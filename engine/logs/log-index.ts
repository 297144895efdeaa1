import { fstatSync, readSync } from 'node:fs';
import { NOTE_END, NOTE_PREFIX, NOTE_START, type Note } from '../terminal/log-format.ts';

/** Of stored output, escape sequences included. */
const PAGE_BYTES = 1024 * 1024;
const LONGEST_NOTE = 1024;
/** How far past its share a page runs to finish a line. */
const LINE_BYTES = 16 * 1024;
const UNNOTED: Note = { marker: '', cols: 120, rows: 30 };

interface PlacedNote extends Note {
  start: number;
}

/** A page, with the stretch of one file that its round takes up. */
export interface Page extends Note {
  file: number;
  start: number;
  round: { start: number; end: number };
}

/** A log only grows, so each is scanned once. */
const scans = new Map<string, { scanned: number; notes: PlacedNote[] }>();

export function readBytes(file: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, length));
  return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
}

function noteAt(file: number, at: number): PlacedNote[] {
  const bytes = readBytes(file, at + 1, LONGEST_NOTE);
  const length = bytes.indexOf(NOTE_END);
  try {
    const note = JSON.parse(bytes.toString('utf8', 0, length)) as Note;
    return [{ ...note, start: Math.max(0, at - NOTE_PREFIX.length) }];
  } catch {
    // A full disk or a crash cut it short.
    return [];
  }
}

function notesIn(file: number): { size: number; notes: PlacedNote[] } {
  const { size, ino, birthtimeMs } = fstatSync(file);
  const key = `${ino}@${birthtimeMs}`;
  const known = scans.get(key);
  const scan = known && known.scanned <= size ? known : { scanned: 0, notes: [] };
  scans.set(key, scan);
  const buffer = Buffer.allocUnsafe(PAGE_BYTES);
  for (; scan.scanned < size; scan.scanned = Math.min(size, scan.scanned + PAGE_BYTES)) {
    const length = readSync(file, buffer, 0, Math.min(PAGE_BYTES, size - scan.scanned), scan.scanned);
    const bytes = buffer.subarray(0, length);
    for (let at = bytes.indexOf(NOTE_START); at >= 0; at = bytes.indexOf(NOTE_START, at + 1)) {
      scan.notes.push(...noteAt(file, scan.scanned + at));
    }
  }
  return { size, notes: scan.notes };
}

/** The pages of one part of a log. What Skep announced before the first process goes with it. */
export function pagesOf(file: number): Page[] {
  const { size, notes } = notesIn(file);
  const starts = notes.filter((note, index) => index > 0 && note.marker !== notes[index - 1]!.marker);
  const edges = [0, ...starts.map(({ start }) => start), size];
  return edges.slice(1).flatMap((end, index) => {
    const round = { start: edges[index]!, end };
    return Array.from({ length: Math.ceil((end - round.start) / PAGE_BYTES) }, (_, count) => {
      const start = round.start + count * PAGE_BYTES;
      const note = notes.findLast((candidate) => candidate.start <= start) ?? notes[0] ?? UNNOTED;
      return { ...note, file, start, round };
    });
  });
}

/** Moves a cut on to the start of a line, or failing that of an escape sequence or a character. */
function cleanCut({ file, round }: Page, at: number): number {
  if (at <= round.start || at >= round.end) return Math.min(at, round.end);
  const ahead = readBytes(file, at, Math.min(LINE_BYTES, round.end - at));
  const lineEnd = ahead.indexOf('\n');
  if (lineEnd >= 0) return at + lineEnd + 1;
  const escape = ahead.indexOf('\x1b');
  return (
    at +
    (escape >= 0
      ? escape
      : Math.max(
          0,
          ahead.findIndex((byte) => byte >> 6 !== 0b10),
        ))
  );
}

export function outputOf(page: Page): string {
  const start = cleanCut(page, page.start);
  return readBytes(page.file, start, cleanCut(page, page.start + PAGE_BYTES) - start).toString();
}
