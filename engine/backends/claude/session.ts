import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSignal, Failure, Session, SessionLink, Turn } from '../backend.ts';
import { AskQueue } from './asks.ts';
import { failureOf, hookSchema, signalsOf, type Hook } from './hooks.ts';
import { decide } from './permissions.ts';
import { Records } from './records.ts';
import { eventsOf, isTurnEnd, usageOf, windowsOf } from './usage.ts';

/** The CLI's status trails its hooks, so it is believed only once it has disagreed with them this often in a row. */
const DISAGREEMENTS = 3;
const SETTLE = { stepMs: 50, steps: 60 };
const PLAN_TOOLS = ['TaskCreate', 'TaskUpdate'];
const REASONS = new Map([
  ['idle', 'Claude Code was interrupted. Tell it what to do next, here or in its terminal.'],
  ['waiting', 'Claude Code is showing a dialog. Look at its terminal.'],
]);

/** Follows one process of Claude Code by its hooks, and checks them against its own records. */
export class ClaudeSession implements Session {
  readonly #link: SessionLink;
  readonly #workspace: string;
  readonly #isSignIn: boolean;
  readonly #records: Records;
  readonly #asks: AskQueue;
  /** The last signal that said what the CLI is doing. */
  #latest: AgentSignal | null = null;
  #hookedAt = Date.now();
  #disagreements = 0;
  #stops = { hooked: 0, exported: 0 };
  #failure: { cause: Failure; since: number; isDue: boolean } | null = null;

  constructor(link: SessionLink, turn: Turn, folder: string, isSignIn: boolean) {
    this.#link = { ...link, emit: (signal) => this.#emit(link, signal) };
    this.#workspace = turn.workspace;
    this.#isSignIn = isSignIn;
    this.#records = new Records(folder, turn.sessionId);
    this.#asks = new AskQueue(this.#link);
  }

  receive(channel: string, payload: unknown, gone: AbortSignal): Promise<object> | object {
    if (channel === 'telemetry') this.#count(payload);
    const windows = channel === 'status' ? windowsOf(payload) : [];
    if (windows.length > 0) this.#link.emit({ type: 'windows', windows });
    const hook = channel === 'event' && hookSchema.safeParse(payload).data;
    return hook ? this.#hear(hook, gone) : {};
  }

  async check(): Promise<void> {
    for (const { attempt, status } of await this.#records.newRefusals()) {
      // A sign-in's first 401 only makes the CLI renew its token, and one 429 may pass.
      if (status === 401 && attempt >= (this.#isSignIn ? 3 : 1))
        this.#link.emit({ type: 'failed', cause: 'signed-out' });
      if (status === 429 && attempt >= 2) this.#link.emit({ type: 'failed', cause: 'limit' });
    }
    await (this.#failure ? this.#reportFailure(this.#failure) : this.#crossCheck());
  }

  /** The turn's last usage, and its last words in the transcript, come a moment after its Stop hook. */
  async settle(): Promise<void> {
    const since = this.#hookedAt;
    let isSaved = false;
    for (let step = 0; step < SETTLE.steps; step++) {
      isSaved ||= (await this.#records.entriesSince(since)).some(
        ({ subtype }) => subtype === 'stop_hook_summary',
      );
      if (isSaved && this.#stops.exported >= this.#stops.hooked) return;
      await sleep(SETTLE.stepMs);
    }
  }

  #emit(link: SessionLink, signal: AgentSignal): void {
    if (!['usage', 'windows', 'printed', 'plan'].includes(signal.type)) {
      // Another sub-agent's progress must not take an ask away from the owner.
      if (this.#asks.isOpen && (signal.type === 'working' || signal.type === 'tool')) return;
      this.#latest = signal;
      this.#disagreements = 0;
    }
    link.emit(signal);
  }

  #count(payload: unknown): void {
    for (const event of eventsOf(payload)) {
      const usage = usageOf(event);
      if (usage) this.#link.emit({ type: 'usage', usage });
      if (isTurnEnd(event)) this.#stops.exported++;
    }
  }

  async #hear(hook: Hook, gone: AbortSignal): Promise<object> {
    const event = hook.hook_event_name;
    if (event === 'PermissionRequest')
      return decide(hook, this.#workspace, (ask) => this.#asks.ask(ask, gone));
    if (event === 'StopFailure')
      this.#failure = { cause: failureOf(hook), since: this.#hookedAt, isDue: false };
    if (event === 'Stop') this.#stops.hooked++;
    this.#hookedAt = Date.now();
    for (const signal of signalsOf(hook)) {
      if (signal.type === 'turn-ended') this.#asks.withdraw();
      this.#link.emit(signal);
    }
    if (event === 'PostToolUse' && PLAN_TOOLS.includes(hook.tool_name))
      this.#link.emit({ type: 'plan', steps: await this.#records.plan() });
    return {};
  }

  /** It waits for one whole check, by when the last usage has come and the transcript says when a limit ends. */
  async #reportFailure(failure: { cause: Failure; since: number; isDue: boolean }): Promise<void> {
    if (!failure.isDue) return void (failure.isDue = true);
    const limit = (await this.#records.entriesSince(failure.since)).findLast(
      ({ quotaLimits }) => quotaLimits,
    )?.quotaLimits;
    this.#link.emit({
      type: 'failed',
      cause: failure.cause,
      ...(limit && { resetsAt: limit.resetsAt * 1000 }),
    });
  }

  /** Esc fires no hook, and neither does a dialog that is not a permission request. */
  async #crossCheck(): Promise<void> {
    const status = await this.#records.status();
    const latest = this.#latest;
    if (!status || !latest || latest.type === 'turn-ended') return;
    const reason = REASONS.get(status);
    let agrees = !reason;
    if (latest.type === 'asks') agrees = status === 'waiting';
    else if (latest.type === 'waiting') agrees = latest.reason === reason;
    else if (latest.type === 'working' && latest.inBackground) agrees = status !== 'waiting';
    this.#disagreements = agrees ? 0 : this.#disagreements + 1;
    if (this.#disagreements < DISAGREEMENTS) return;
    this.#asks.withdraw();
    this.#link.emit(reason ? { type: 'waiting', reason } : { type: 'working' });
  }
}
