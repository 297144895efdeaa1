import { ACK_STEP, type TerminalEvent } from '../../contract/terminal.ts';

/** Unacknowledged characters at which the pty is paused. It resumes at the size of one acknowledgement. */
const HIGH_MARK = 100_000;

/** What one attached view has been sent, and how far behind it is. */
export class View {
  readonly #send: (event: TerminalEvent) => void;
  /** What happened while its first screen was being prepared. */
  #held: TerminalEvent[] | null = [];
  #unacknowledged = 0;
  isBehind = false;

  constructor(send: (event: TerminalEvent) => void) {
    this.#send = send;
  }

  start(screen: TerminalEvent): void {
    for (const event of [screen, ...(this.#held ?? [])]) this.#send(event);
    this.#held = null;
  }

  show(event: TerminalEvent): void {
    if (event.type === 'data') this.#unacknowledged += event.data.length;
    if (this.#unacknowledged > HIGH_MARK) this.isBehind = true;
    if (this.#held) this.#held.push(event);
    else this.#send(event);
  }

  acknowledge(characters: number): void {
    if (characters > 0) this.#unacknowledged = Math.max(0, this.#unacknowledged - characters);
    if (this.#unacknowledged <= ACK_STEP) this.isBehind = false;
  }
}
