import type { Desk } from '../host.ts';
import { isOnScreen } from '../policy/announce.ts';
import type { Happening } from './untold.ts';

/** A pull request leaves the Inbox whenever a check runs again, and comes back with nothing new. */
const SAME_MERGE_MS = 12 * 60 * 60_000;

export interface Sorted {
  /** The owner knows of these. */
  known: Happening[];
  /** On screen, but nothing shows yet that anyone is in front of it. */
  unsure: Happening[];
  rest: Happening[];
}

/** Tells apart what the owner has seen or been told already. */
export class SeenBefore {
  readonly #desk: Desk | undefined;
  #onScreenSince = new Map<string, number>();
  /** When the entry that was told began. One that wakes from a snooze still has that time. */
  readonly #merges = new Map<string, number>();

  constructor(desk: Desk | undefined) {
    this.#desk = desk;
  }

  sort(untold: Happening[], now: number): Sorted {
    const screen = this.#desk?.onScreen() ?? null;
    const shown = untold.filter(
      (one) => one.isEntry && (this.#onScreenSince.has(one.key) || isOnScreen(one, screen)),
    );
    this.#onScreenSince = new Map(shown.map(({ key }) => [key, this.#onScreenSince.get(key) ?? now]));
    for (const [key, at] of this.#merges) if (now - at > SAME_MERGE_MS) this.#merges.delete(key);

    const {
      known = [],
      unsure = [],
      rest = [],
    } = Object.groupBy(untold, ({ key, happenedAt }) => {
      if ((this.#merges.get(key) ?? happenedAt) !== happenedAt) return 'known';
      const since = this.#onScreenSince.get(key);
      if (since === undefined) return 'rest';
      return this.#desk!.lastInputAt() >= since ? 'known' : screen ? 'unsure' : 'rest';
    });
    return { known, unsure, rest };
  }

  note(settled: Happening[]): void {
    for (const { kind, key, happenedAt } of settled) if (kind === 'merge') this.#merges.set(key, happenedAt);
  }
}
