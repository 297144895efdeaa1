import { addAbortListener } from 'node:events';
import { union } from 'es-toolkit';
import type { Session } from '../backends/backend.ts';
import type { RunWait } from '../contract/runs.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { moveMessages } from '../ledger/messages.ts';
import { updatePulse } from '../ledger/pulses.ts';
import { endRun, updateRun, type RunEvent } from '../ledger/run-records.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';
import { Checkout } from '../workspaces/checkout.ts';
import { Preview } from '../workspaces/preview.ts';
import type { RunSpace } from '../workspaces/run-space.ts';
import type { RunServices } from './services.ts';

const MOST_LEASED = 200;

/** How the rest of Skep reaches a run's agent while it is open. */
export interface AgentLine {
  session: Session | null;
  /** For the asks that the agent itself is waiting on, by their message. */
  repliers: Map<number, (answer: string) => void>;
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
    const { repoId, adopts } = this.run;
    const settings = settingsOfRepo(this.ledger, repoById(this.ledger, repoId));
    // An outsider's scripts run in an adopted workspace, so the owner's files stay out of it.
    const isOutsiders = adopts !== null && !this.ledger.facts.factsOf(adopts).item.authorTrusted;
    return isOutsiders ? { ...settings, copy: {} } : settings;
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
    this.update(
      { state: 'needs-you', waitsFor, why, waitingSince: this.ledger.now() },
      { action: 'needs-you', text: why },
    );
  }

  waitForOwner(waitsFor: RunWait, why: string): void {
    this.waitWithAgent(waitsFor, why);
    this.services.processes.announce(this.#runId, why);
  }

  backToWork(why: string): void {
    this.update({ state: 'working', waitsFor: null, why });
  }

  /** The files are leased to this run for as long as it, or its pull request, is open. */
  noteFiles(files: string[]): void {
    const { paths } = this.run;
    const leased = union(paths, files).slice(0, MOST_LEASED);
    this.ledger.store.write(() => {
      if (leased.length > paths.length) this.update({ paths: leased });
      updatePulse(this.ledger, this.#runId, { files: files.length });
    });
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
