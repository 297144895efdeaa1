/* eslint-disable no-control-regex */

/** Anything but text, line ends, tabs and colours. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x80-\x9f]|\x1b(?!\[[\d;:]*m)/;
const COLOUR = /\x1b\[[\d;:]*m/g;
const RESET = '\x1b[0m';

/**
 * Leaves out plain lines that `lines` later ones push out of the scrollback, and keeps the colours that they
 * set. The terminal ends up the same.
 */
export function withoutScrolledPast(text: string, lines: number): string {
  const first = text.indexOf('\r\n');
  const last = text.lastIndexOf('\r\n');
  let cut = last;
  for (let kept = 0; kept < lines && cut > first; kept++) cut = text.lastIndexOf('\r\n', cut - 1);
  if (cut <= first || NOT_PLAIN.test(text.slice(first, last))) return text;
  const colours = text.slice(Math.max(first, text.lastIndexOf(RESET, cut)), cut).match(COLOUR) ?? [];
  return text.slice(0, first) + colours.join('') + text.slice(cut);
}

/** A batch this large is part of a flood. */
const FLOOD = { batch: 16_000, waitMs: 50, most: 3_000_000 };

/** Stands before an emulator. It passes ordinary output on at once, and gathers a flood so that most can be skipped. */
export class FloodGate {
  readonly #room: () => { rows: number; scrollback: number };
  readonly #pass: (data: string, standsFor: number) => void;
  #gathered = '';
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    room: () => { rows: number; scrollback: number },
    pass: (data: string, standsFor: number) => void,
  ) {
    this.#room = room;
    this.#pass = pass;
  }

  write(data: string): void {
    this.#gathered += data;
    const isFlood = this.#timer !== undefined || data.length >= FLOOD.batch;
    if (isFlood && this.#gathered.length < FLOOD.most)
      this.#timer ??= setTimeout(() => this.flush(), FLOOD.waitMs);
    else this.flush();
  }

  flush(): void {
    const text = this.#gathered;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#gathered = '';
    if (text === '') return;
    const { rows, scrollback } = this.#room();
    // Twice the height, since the cursor may first have to reach the foot of the screen.
    this.#pass(withoutScrolledPast(text, 2 * rows + scrollback), text.length);
  }
}
