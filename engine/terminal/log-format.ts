import { join } from 'node:path';

/** Skep's own entry in a log: whose output follows, and at what size. */
export interface Note {
  marker: string;
  cols: number;
  rows: number;
  /** It opens a new part of a log that grew too large. */
  continues?: boolean;
}

/** UTF-8 never holds this byte, so nothing that a program prints can pass for a note. */
export const NOTE_START = 0xff;
export const NOTE_END = 0x07;
/** Wraps a note in a sequence that terminals ignore. */
export const NOTE_PREFIX = '\x1b]7770;';

export function encodeNote(note: Note): Buffer {
  const parts = [NOTE_PREFIX, [NOTE_START], JSON.stringify(note), [NOTE_END]];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** The older part exists only once a log has outgrown its limit. */
export function logParts(folder: string, terminal: string): [older: string, newer: string] {
  return [join(folder, `${terminal}.log.old`), join(folder, `${terminal}.log`)];
}

export function terminalOfPart(fileName: string): string | undefined {
  return /^(.+)\.log(?:\.old)?$/.exec(fileName)?.[1];
}
