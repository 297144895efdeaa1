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
    const roles = [...[...this.#holders].map((run) => run.role), ...this.#given];
    if (role === 'reviewer' && roles.filter((other) => other === role).length >= reviews)
      return { why: 'Waits for a review to end.' };
    if (isSurvey && this.slotsUsed >= agents - 1)
      return { why: 'Waits, since a survey never takes the last slot.' };
    if (this.slotsUsed === agents) this.#park();
    if (this.slotsUsed >= agents) return NO_SLOT;
    this.#given.push(role);
    return null;
  }

  #park(): void {
    for (const run of this.#holders) {
      if (run.state !== 'needs-you') continue;
      const dueAt = (run.waitingSince ?? 0) + KEEP_OPEN_MS;
      this.wakeAt(dueAt);
      if (dueAt > this.#state.now) continue;
      this.vacate(run);
      this.orders.push({
        run: run.id,
        do: 'park',
        why: 'Closed its agent to free the slot. Your answer resumes it.',
      });
      return;
    }
  }
}
