import pLimit from 'p-limit';
import type { AgentSignal, Failure, Session, SessionLink, Usage, UsageWindow } from '../backend.ts';
import { HOOK_CHANNEL, readHook } from './hooks.ts';
import { RENEWAL_CHANNEL, type Renewals } from './renewal.ts';
import type { Rollouts, Thread, ThreadEvent } from './rollouts.ts';

/** OAuth refuses a grant with the first, and OpenAI with the second. */
const REFUSALS = [400, 401];
const INTERRUPTED = 'Codex was interrupted, and waits for you in its terminal.';

/** Follows one Codex process. Errors fire no hook, so its rollout files are what tells how a turn stands. */
export class CodexSession implements Session {
  readonly #link: SessionLink;
  readonly #rollouts: Rollouts;
  readonly #earlierUsage: Usage[];
  readonly #renewals: Renewals | null;
  readonly #inOrder = pLimit(1);
  /** Whether each thread that this process has run is in a turn. */
  readonly #isBusy = new Map<string, boolean>();
  #windows: UsageWindow[] = [];
  /** How the main thread's turn ended. It is told once no sub-agent is at work. */
  #ending: AgentSignal | null = null;
  #isInBackground = false;

  constructor(link: SessionLink, rollouts: Rollouts, earlierUsage: Usage[], renewals: Renewals | null) {
    this.#link = link;
    this.#rollouts = rollouts;
    this.#earlierUsage = earlierUsage;
    this.#renewals = renewals;
  }

  async receive(channel: string, payload: unknown): Promise<object> {
    if (channel === RENEWAL_CHANNEL && this.#renewals) return this.#renew(this.#renewals, payload);
    const signal = channel === HOOK_CHANNEL && readHook(payload);
    if (!signal) return {};
    await this.#catchUp();
    // A command that was left running may end after its turn has.
    if (signal.type !== 'working' || this.#isAnyBusy()) this.#link.emit(signal);
    return {};
  }

  check(): Promise<void> {
    return this.#catchUp();
  }

  finish(): Promise<void> {
    return this.#catchUp();
  }

  /** A sign-in that is refused at start-up leaves no record: Codex exits, or shows its sign-in menu. */
  async #renew(renewals: Renewals, payload: unknown): Promise<Response> {
    const reply = await renewals.answer(payload);
    if (REFUSALS.includes(reply.status)) this.#fail('signed-out');
    return reply;
  }

  #catchUp(): Promise<void> {
    return this.#inOrder(async () => {
      for (const usage of this.#earlierUsage.splice(0)) this.#link.emit({ type: 'usage', usage });
      for await (const { thread, event } of this.#rollouts.read()) this.#hear(thread, event);
      this.#tellEnding();
    });
  }

  #hear(thread: Thread, event: ThreadEvent): void {
    switch (event.type) {
      case 'usage':
      case 'printed':
        return this.#link.emit(event);
      case 'windows':
        this.#windows = event.windows;
        return this.#link.emit(event);
      case 'spawned':
        // Its own file may not exist yet.
        if (!this.#isBusy.has(event.thread)) this.#isBusy.set(event.thread, true);
        return;
      case 'started':
        this.#isBusy.set(thread.id, true);
        if (!thread.isSubAgent) this.#setEnding(null);
        return;
      case 'prompted':
        // Only now is the prompt in the conversation that a later process would resume.
        if (!thread.isSubAgent) this.#link.emit({ type: 'working' });
        return;
      case 'interrupted':
        this.#isBusy.set(thread.id, false);
        if (!thread.isSubAgent) this.#setEnding({ type: 'waiting', reason: INTERRUPTED });
        return;
      case 'completed':
        this.#isBusy.set(thread.id, false);
        // A parent hears of its sub-agent's error, and may get round it. A limit or a lost sign-in stops both.
        if (event.failure && (event.failure !== 'other' || !thread.isSubAgent)) this.#fail(event.failure);
        else if (!thread.isSubAgent) this.#setEnding({ type: 'turn-ended', message: event.message });
    }
  }

  #isAnyBusy(): boolean {
    return [...this.#isBusy.values()].includes(true);
  }

  #setEnding(ending: AgentSignal | null): void {
    this.#ending = ending;
    this.#isInBackground = false;
  }

  #tellEnding(): void {
    if (!this.#ending) return;
    if (!this.#isAnyBusy()) {
      this.#link.emit(this.#ending);
      this.#setEnding(null);
    } else if (!this.#isInBackground) {
      this.#isInBackground = true;
      this.#link.emit({ type: 'working', inBackground: true });
    }
  }

  #fail(cause: Failure): void {
    const spent = cause === 'limit' ? this.#windows.filter(({ usedPercent }) => usedPercent >= 100) : [];
    const resetsAt = Math.max(0, ...spent.map((window) => window.resetsAt ?? 0));
    this.#setEnding(null);
    this.#link.emit({ type: 'failed', cause, ...(resetsAt > 0 && { resetsAt }) });
  }
}
