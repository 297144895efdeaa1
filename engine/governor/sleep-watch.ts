/** The clock is read every few seconds, so a gap this long means that nothing was running. */
const GAP_MS = 2 * 60_000;
/** The system's word of a wake may come some seconds after the clock has shown it. */
const SAME_WAKE_MS = 30_000;

/** The host's clock, watched for sleep. Whoever reads it first after a sleep makes the wake known. */
export class SleepWatch {
  wokeAt: number | null = null;
  /** Called from inside `now`, which anything may be reading, so it must only arrange for work to be done. */
  onWake: () => void = () => {};
  readonly #clock: () => number;
  #readAt: number;
  #suspendedAt: number | null = null;
  #sleptMs: number | null = null;

  constructor(clock: () => number) {
    this.#clock = clock;
    this.#readAt = clock();
  }

  now(): number {
    const [before, now] = [this.#readAt, this.#clock()];
    this.#readAt = now;
    if (now - before > GAP_MS) this.#woke(now, now - before);
    // A clock that is set back must not leave the wake in the future.
    else if (this.wokeAt !== null && this.wokeAt > now) this.wokeAt = now;
    return now;
  }

  suspending(): void {
    this.#suspendedAt = this.now();
  }

  resumed(): void {
    const now = this.now();
    if (this.#suspendedAt !== null) this.#woke(now, Math.max(now - this.#suspendedAt, 0));
    else if (now - (this.wokeAt ?? -Infinity) > SAME_WAKE_MS) this.#woke(now, 0);
  }

  /** The time slept since this was last asked, or null if there has been no wake. */
  takeSleep(): number | null {
    this.now();
    const sleptMs = this.#sleptMs;
    this.#sleptMs = null;
    return sleptMs;
  }

  #woke(now: number, sleptMs: number): void {
    this.wokeAt = now;
    this.#suspendedAt = null;
    this.#sleptMs = (this.#sleptMs ?? 0) + sleptMs;
    this.onWake();
  }
}
