import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';

/** All that a terminal has shown, as it was sent. A full disk costs scrollback, but stops no agent. */
export class TerminalLog {
  readonly #path: string;
  #file: number | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  append(text: string): void {
    try {
      if (this.#file === undefined) {
        mkdirSync(dirname(this.#path), { recursive: true });
        this.#file = openSync(this.#path, 'a', 0o600);
      }
      appendFileSync(this.#file, text);
    } catch (error) {
      console.error(error);
    }
  }

  /** At most the last `bytes`, from the start of a line where there is one. */
  tail(bytes: number): string {
    let file: number | undefined;
    try {
      file = openSync(this.#path, 'r');
      const start = Math.max(0, fstatSync(file).size - bytes);
      const buffer = Buffer.allocUnsafe(bytes);
      const text = buffer.toString('utf8', 0, readSync(file, buffer, 0, bytes, start));
      const lineEnd = text.indexOf('\n');
      return start > 0 && lineEnd < text.length / 2 ? text.slice(lineEnd + 1) : text;
    } catch {
      return '';
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}
