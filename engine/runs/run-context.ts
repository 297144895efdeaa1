import { addAbortListener, type EventEmitter } from 'node:events';
import type { RunWait } from '../contract/runs.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { updateRun, type RunEvent } from '../ledger/run-records.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import { Checkout } from '../workspaces/checkout.ts';
import type { RunSpace } from '../workspaces/run-space.ts';
import type { RunServices } from './services.ts';

/** Hook payloads from the run's agent. */
export type Hooks = EventEmitter<{ hook: [payload: unknown] }>;

export function ending(ledger: Ledger, state: 'done' | 'failed' | 'stopped', why: string): RunChange {
  return { state, why, waitsFor: null, endedAt: ledger.now() };
}

/** What a step works with. After Stop or Quit it refuses to store anything, so a late step cannot undo them. */
export class RunContext {
  readonly services: RunServices;
  readonly ledger: Ledger;
  readonly space: RunSpace;
  readonly workspace: Checkout;
  readonly signal: AbortSignal;
  readonly hooks: Hooks;
  readonly #runId: string;

  constructor(
    services: RunServices,
    parts: { runId: string; space: RunSpace; signal: AbortSignal; hooks: Hooks },
  ) {
    this.services = services;
    this.ledger = services.ledger;
    this.space = parts.space;
    this.workspace = new Checkout(parts.space, parts.space.work, services.processes, parts.signal);
    this.signal = parts.signal;
    this.hooks = parts.hooks;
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

  waitForOwner(waitsFor: RunWait, why: string, change: RunChange = {}): void {
    this.update({ ...change, state: 'needs-you', waitsFor, why }, { action: 'needs-you', text: why });
    if (waitsFor !== 'terminal') this.services.processes.announce(this.#runId, why);
  }

  end(state: 'done' | 'failed' | 'stopped', why: string, change: RunChange = {}): void {
    this.update({ ...change, ...ending(this.ledger, state, why) }, { action: state, text: why });
    this.services.processes.announce(this.#runId, why);
  }
}
