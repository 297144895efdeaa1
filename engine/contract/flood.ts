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

/** A batch this large is part of a flood, which is over after a short silence. */
const FLOOD = { batch: 16_000, silenceMs: 15, longestMs: 100, most: 3_000_000 };

/** Stands before an emulator. It passes ordinary output on at once, and gathers a flood so that most can be skipped. */
export class FloodGate {
  readonly #room: () => { rows: number; scrollback: number };
  readonly #pass: (data: string, standsFor: number) => void;
  #gathered = '';
  #since = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    room: () => { rows: number; scrollback: number },
    pass: (data: string, standsFor: number) => void,
  ) {
    this.#room = room;
    this.#pass = pass;
  }

  write(data: string): void {
    const isUnderWay = this.#gathered !== '';
    if (!isUnderWay) this.#since = performance.now();
    this.#gathered += data;
    const isDue = this.#gathered.length >= FLOOD.most || performance.now() - this.#since >= FLOOD.longestMs;
    if (isDue || (!isUnderWay && data.length < FLOOD.batch)) return this.flush();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), FLOOD.silenceMs);
  }

  flush(): void {
    const text = this.#gathered;
    clearTimeout(this.#timer);
    this.#gathered = '';
    if (text === '') return;
    const { rows, scrollback } = this.#room();
    // Twice the height, since the cursor may first have to reach the foot of the screen.
    this.#pass(withoutScrolledPast(text, 2 * rows + scrollback), text.length);
  }
}
