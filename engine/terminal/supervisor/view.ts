import { ACK_STEP, type TerminalEvent } from '../../contract/terminal.ts';
import type { Size } from './emulator.ts';

/** Unacknowledged characters at which the pty is paused, and resumed: while the view still has work in hand. */
const HIGH_MARK = 8_000_000;
const LOW_MARK = 4_000_000;
/** How long one view may hold up the process, and with it every other view. */
const PATIENCE_MS = 3_000;

/** What one attached view has been sent, and how far behind it is. */
export class View {
  /** The size that fits its box. */
  wish: Size | null = null;
  readonly #send: (event: TerminalEvent) => void;
  /** What happened while its screen was being prepared. */
  #held: TerminalEvent[] | null = [];
  #unacknowledged = 0;
  #patience: NodeJS.Timeout | undefined;
  /** It gets no output until it has caught up, and then a fresh screen. */
  #isLeftBehind = false;

  constructor(send: (event: TerminalEvent) => void) {
    this.#send = send;
  }

  get holdsBack(): boolean {
    return this.#patience !== undefined;
  }

  get needsScreen(): boolean {
    return this.#isLeftBehind && this.#held === null && this.#unacknowledged <= ACK_STEP;
  }

  awaitScreen(): void {
    this.#held = [];
    this.#unacknowledged = 0;
    this.#isLeftBehind = false;
  }

  start(screen: TerminalEvent): void {
    for (const event of [screen, ...(this.#held ?? [])]) this.#send(event);
    this.#held = null;
  }

  show(event: TerminalEvent, onLeftBehind: () => void): void {
    if (this.#isLeftBehind && event.type !== 'live') return;
    if (event.type === 'data') this.#unacknowledged += event.data.length;
    if (this.#unacknowledged > HIGH_MARK && !this.#isLeftBehind) {
      this.#patience ??= setTimeout(() => {
        this.#patience = undefined;
        this.#isLeftBehind = true;
        onLeftBehind();
      }, PATIENCE_MS);
    }
    if (this.#held) this.#held.push(event);
    else this.#send(event);
  }

  acknowledge(characters: number): void {
    if (characters > 0) this.#unacknowledged = Math.max(0, this.#unacknowledged - characters);
    if (this.#unacknowledged > LOW_MARK) return;
    clearTimeout(this.#patience);
    this.#patience = undefined;
  }
}
