import type { Wait } from '../../contract/governor.ts';
import type { Claim, GovernorState, LiveRun, Obstacle, Order } from './state.ts';
import { isPublishing } from './supervise.ts';

/** An agent that is open and waits for the owner keeps its slot this long, so that a quick answer finds it there. */
const KEEP_OPEN_MS = 2 * 60_000;

export const NO_SLOT: Obstacle = { why: 'Waits for a free slot.' };

/** One decision as it is being made: what has been ordered so far, and the slots that this leaves. */
export class Agenda {
  readonly orders: Order[] = [];
  readonly claims: Claim[] = [];
  readonly waits: Wait[] = [];
  nextWakeAt: number | null = null;
  readonly #state: GovernorState;
  /** The roles in the slots that have been given out, and the runs in those that were taken before. */
  readonly #given: string[] = [];
  readonly #holders: Set<LiveRun>;

  constructor(state: GovernorState) {
    this.#state = state;
    this.#holders = new Set(
      state.runs.filter((run) =>
        run.state === 'working' ? !isPublishing(run.step) : run.state === 'needs-you' && run.agentOpen,
      ),
    );
  }

  get slotsUsed(): number {
    return this.#holders.size + this.#given.length;
  }

  wakeAt(time: number | null | undefined): void {
    if (time && time > this.#state.now) this.nextWakeAt = Math.min(this.nextWakeAt ?? Infinity, time);
  }

  wait(subject: Omit<Wait, 'why' | 'until'>, { why, until }: Obstacle): void {
    this.waits.push({ ...subject, why, until: until ?? null });
    this.wakeAt(until);
  }

  vacate(run: LiveRun): void {
    this.#holders.delete(run);
  }

  /** Takes a slot, or says why there is none. A survey leaves the last one for work that someone is waiting for. */
  takeSlot(role: string, isSurvey: boolean): Obstacle | null {
    const { agents, reviews } = this.#state.settings.limits;
    if (role === 'reviewer') {
      const reviewers = [...this.#holders].filter((run) => run.role === role);
      const taken = reviewers.length + this.#given.filter((other) => other === role).length;
      if (!this.#park(reviewers, taken + 1 - reviews)) return { why: 'Waits for a review to end.' };
    }
    if (!this.#park([...this.#holders], this.slotsUsed + (isSurvey ? 2 : 1) - agents))
      return isSurvey ? { why: 'Waits, since a survey never takes the last slot.' } : NO_SLOT;
    this.#given.push(role);
    return null;
  }

  /** Frees this many slots by closing agents that wait for the owner. If too few can be closed, none is. */
  #park(among: LiveRun[], wanted: number): boolean {
    if (wanted <= 0) return true;
    const dueAt = (run: LiveRun): number => (run.waitingSince ?? 0) + KEEP_OPEN_MS;
    const waiting = among.filter((run) => run.state === 'needs-you').sort((a, b) => dueAt(a) - dueAt(b));
    const last = waiting[wanted - 1];
    if (!last) return false;
    this.wakeAt(dueAt(last));
    if (dueAt(last) > this.#state.now) return false;
    for (const run of waiting.slice(0, wanted)) {
      this.vacate(run);
      this.orders.push({
        run: run.id,
        do: 'park',
        why: 'Closed its agent to free the slot. Your answer resumes it.',
      });
    }
    return true;
  }
}
