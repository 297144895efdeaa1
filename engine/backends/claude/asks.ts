import type { Ask } from '../../contract/conversation.ts';
import type { SessionLink } from '../backend.ts';

interface Waiting {
  ask: Ask;
  settle(answer: string | null): void;
}

/** Sub-agents can ask at the same time, and the owner is shown one ask after another. */
export class AskQueue {
  readonly #link: SessionLink;
  #waiting: Waiting[] = [];

  constructor(link: SessionLink) {
    this.#link = link;
  }

  get isOpen(): boolean {
    return this.#waiting.length > 0;
  }

  /** Null if the CLI hangs up first, as it does when the owner answers in its terminal. */
  ask(ask: Ask, gone: AbortSignal): Promise<string | null> {
    if (gone.aborted) return Promise.resolve(null);
    return new Promise((resolve) => {
      const entry: Waiting = {
        ask,
        settle: (answer) => {
          const wasShown = this.#waiting[0] === entry;
          this.#waiting = this.#waiting.filter((other) => other !== entry);
          resolve(answer);
          if (wasShown) this.#show();
        },
      };
      gone.addEventListener('abort', () => entry.settle(null), { once: true });
      if (this.#waiting.push(entry) === 1) this.#show();
    });
  }

  /** For when the CLI has moved on without hanging up. */
  withdraw(): void {
    for (const entry of this.#waiting.toReversed()) entry.settle(null);
  }

  #show(): void {
    const [first] = this.#waiting;
    this.#link.emit(
      first ? { type: 'asks', ask: first.ask, reply: (answer) => first.settle(answer) } : { type: 'working' },
    );
  }
}
