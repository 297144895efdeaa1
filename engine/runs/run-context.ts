import { addAbortListener } from 'node:events';
import type { Session } from '../backends/backend.ts';
import type { Actor } from '../contract/intents.ts';
import type { RunWait } from '../contract/runs.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { addMessage, moveMessages } from '../ledger/messages.ts';
import { updateRun, type RunEvent } from '../ledger/run-records.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { Preview } from '../workspaces/preview.ts';
import type { RunSpace } from '../workspaces/run-space.ts';
import type { RunServices } from './services.ts';

/** How the rest of Skep reaches a run's agent while it is open. */
export interface AgentLine {
  session: Session | null;
  /** For the asks that the agent itself is waiting on, by their message. */
  repliers: Map<number, (answer: string) => void>;
}

/** Nothing waits for an answer afterwards. A stop also takes back the messages that were still to go. */
export function endRun(
  ledger: Ledger,
  runId: string,
  state: 'done' | 'failed' | 'stopped',
  why: string,
  { change = {}, actor }: { change?: RunChange; actor?: Actor } = {},
): void {
  ledger.store.write(() => {
    const ended = { ...change, state, why, waitsFor: null, blocker: null, endedAt: ledger.now() };
    updateRun(ledger, runId, ended, { actor, action: state, text: why });
    moveMessages(ledger, runId, 'open', 'withdrawn');
    for (const unsent of state === 'stopped' ? (['queued', 'sending'] as const) : [])
      moveMessages(ledger, runId, unsent, 'withdrawn');
    addMessage(ledger, runId, { kind: 'skep', text: why });
  });
}

/** What a step works with. After Stop or Quit it refuses to store anything, so a late step cannot undo them. */
export class RunContext {
  readonly services: RunServices;
  readonly ledger: Ledger;
  readonly space: RunSpace;
  readonly workspace: Checkout;
  readonly preview: Preview;
  readonly signal: AbortSignal;
  readonly line: AgentLine;
  readonly #runId: string;

  constructor(
    services: RunServices,
    parts: { runId: string; space: RunSpace; signal: AbortSignal; line: AgentLine },
  ) {
    this.services = services;
    this.ledger = services.ledger;
    this.space = parts.space;
    this.workspace = new Checkout(parts.space, parts.space.work, services.processes, parts.signal);
    this.signal = parts.signal;
    this.line = parts.line;
    this.preview = new Preview(parts.space, this.workspace);
    this.#runId = parts.runId;
  }

  get run(): Run {
    return runById(this.ledger, this.#runId);
  }

  get repoSettings(): RepoSettings {
    return settingsOfRepo(this.ledger, repoById(this.ledger, this.run.repoId));
  }

  get remote(): Remote {
    return this.services.remotes.of(repoById(this.ledger, this.run.repoId));
  }

  update(change: RunChange, event?: RunEvent): Run {
    this.signal.throwIfAborted();
    return updateRun(this.ledger, this.#runId, change, event);
  }

  /** For a read that cannot be cancelled: Stop and Quit do not wait for a forge that has stalled. */
  untilAborted<Result>(read: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const listening = addAbortListener(this.signal, () => reject(new Error('The run was interrupted.')));
      void read.then(resolve, reject).finally(() => listening[Symbol.dispose]());
    });
  }

  /** Says what is happening, on the run's row and in its terminal. */
  narrate(why: string): void {
    if (this.run.why === why) return;
    this.update({ why });
    this.services.processes.announce(this.#runId, why);
  }

  /** Leaves the terminal to the agent, which is still open in it. */
  waitWithAgent(waitsFor: RunWait, why: string): void {
    this.update({ state: 'needs-you', waitsFor, why }, { action: 'needs-you', text: why });
  }

  waitForOwner(waitsFor: RunWait, why: string): void {
    this.waitWithAgent(waitsFor, why);
    this.services.processes.announce(this.#runId, why);
  }

  backToWork(why: string): void {
    this.update({ state: 'working', waitsFor: null, why });
  }

  /** A new turn makes whatever the last one asked out of date. */
  dropQuestions(): void {
    this.ledger.store.write(() => {
      this.update({ blocker: null });
      moveMessages(this.ledger, this.#runId, 'open', 'withdrawn');
    });
  }

  end(state: 'done' | 'failed' | 'stopped', why: string, change: RunChange = {}): void {
    this.signal.throwIfAborted();
    endRun(this.ledger, this.#runId, state, why, { change });
    this.services.processes.announce(this.#runId, why);
  }
}
