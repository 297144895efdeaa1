import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { SecretMask } from '../../config/mask.ts';
import { encodeNote, type Note } from '../log-format.ts';
import type { Recording } from '../protocol.ts';
import type { Size } from './emulator.ts';
import { sizeMark } from './replay.ts';

function readEnd(path: string, bytes: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const { size } = fstatSync(file);
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, size - buffer.length));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** All that a terminal has shown, with secrets masked. A full disk costs scrollback, but stops no agent. */
export class TerminalLog {
  readonly #older: string;
  readonly #newer: string;
  readonly #mask = new SecretMask();
  #file: number | undefined;
  #bytes = 0;
  #partBytes = Infinity;
  #note: Note | null = null;

  constructor([older, newer]: [string, string]) {
    this.#older = older;
    this.#newer = newer;
  }

  beginRound({ marker, secrets, partBytes }: Recording, size: Size): void {
    this.#mask.add(secrets);
    this.#partBytes = partBytes;
    this.#note = { marker, ...size };
    this.#write(encodeNote(this.#note));
    this.append(sizeMark(size));
  }

  resize(size: Size): void {
    this.append(sizeMark(size));
    if (!this.#note) return;
    Object.assign(this.#note, size);
    // What is held back may be the end of an escape sequence, which a note would break.
    if (this.#mask.held === '') this.#write(encodeNote(this.#note));
  }

  append(text: string): void {
    this.#write(Buffer.from(this.#mask.push(text)));
  }

  /** At most the last `bytes`, from the start of a line where there is one. */
  tail(bytes: number): string {
    const newer = readEnd(this.#newer, bytes);
    const end = Buffer.concat([readEnd(this.#older, bytes - newer.length), newer]);
    const text = end.toString() + this.#mask.held;
    const lineEnd = text.indexOf('\n');
    return end.length === bytes && lineEnd < text.length / 2 ? text.slice(lineEnd + 1) : text;
  }

  /** Writes all out and lets go of the file, which may be removed before it is next needed. */
  rest(): void {
    this.#write(Buffer.from(this.#mask.flush()));
    this.#close();
  }

  #write(bytes: Buffer): void {
    if (bytes.length === 0) return;
    try {
      if (this.#note && this.#file !== undefined && this.#bytes >= this.#partBytes) {
        this.#close();
        renameSync(this.#newer, this.#older);
        this.#write(encodeNote({ ...this.#note, continues: true }));
        this.#write(Buffer.from(sizeMark(this.#note)));
      }
      if (this.#file === undefined) {
        mkdirSync(dirname(this.#newer), { recursive: true });
        this.#file = openSync(this.#newer, 'a', 0o600);
        this.#bytes = fstatSync(this.#file).size;
      }
      appendFileSync(this.#file, bytes);
      this.#bytes += bytes.length;
    } catch (error) {
      console.error(error);
    }
  }

  #close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}
