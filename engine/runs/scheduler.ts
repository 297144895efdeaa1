import { EventEmitter } from 'node:events';
import { eq, inArray } from 'drizzle-orm';
import { isPaused } from '../ledger/flags.ts';
import { runById } from '../ledger/lookup.ts';
import { updateRun } from '../ledger/run-records.ts';
import { items } from '../store/tables/items.ts';
import { runs, type Run } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import { endOldAttempts } from './attempts.ts';
import { cleanUp, runsToCleanUp } from './clean-up.ts';
import { drive, isPublishing } from './drive.ts';
import type { Hooks } from './run-context.ts';
import type { RunServices } from './services.ts';

interface Job {
  kind: 'drive' | 'chore';
  abort: AbortController;
  hooks: Hooks;
  finished: Promise<void>;
}

/** Decides which stored runs are being driven. A run has at most one job at a time, so none of them race. */
export class Scheduler {
  readonly #services: RunServices;
  readonly #jobs = new Map<string, Job>();
  #running = false;
  #closed = false;

  constructor(services: RunServices) {
    this.#services = services;
  }

  async start(): Promise<void> {
    const { ledger } = this.#services;
    this.#requeueInterrupted();
    await endOldAttempts(this.#services);
    if (this.#closed) return;
    this.#running = true;
    ledger.store.watch([runs, items, flags], () => this.#wake());
    ledger.settings.onChange(() => this.#wake());
    this.#wake();
  }

  /** Ends the run's process, if it has one. The caller has stored why. */
  abort(runId: string): void {
    const job = this.#jobs.get(runId);
    if (job?.kind === 'drive') job.abort.abort();
  }

  deliverHook(runId: string, payload: unknown): void {
    this.#jobs.get(runId)?.hooks.emit('hook', payload);
  }

  /** Runs work once nothing else is using the run. `check` throws if it is no longer wanted, so none lies in wait. */
  async exclusively(
    runId: string,
    check: () => Run,
    work: (run: Run) => void | Promise<void>,
  ): Promise<void> {
    for (check(); this.#jobs.has(runId); check()) await this.#jobs.get(runId)!.finished;
    await this.#begin(runId, 'chore', async () => await work(check()));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#running = false;
    for (const job of this.#jobs.values()) job.abort.abort();
    await Promise.all([...this.#jobs.values()].map((job) => job.finished));
  }

  #requeueInterrupted(): void {
    const { ledger } = this.#services;
    for (const run of ledger.db
      .select()
      .from(runs)
      .where(inArray(runs.state, ['working', 'needs-you']))
      .all()) {
      const event = { action: 'interrupted', text: 'Skep was closed while this run was live.' };
      if (run.state === 'working') updateRun(ledger, run.id, { state: 'queued' }, event);
      // Its terminal is gone, and starting the agent again would only pay for the same question.
      if (run.waitsFor === 'terminal') updateRun(ledger, run.id, { waitsFor: 'answer' }, event);
    }
  }

  #reasonToWait(run: Run): string | null {
    const { ledger } = this.#services;
    if (!ledger.settings.loaded) return 'Waits for skep.yaml to be mended.';
    if (isPublishing(run.step)) return null;
    if (isPaused(ledger.store)) return 'Waits because Skep is paused.';
    const atWork = [...this.#jobs].filter(
      ([id, { kind }]) => kind === 'drive' && !isPublishing(runById(ledger, id).step),
    );
    return atWork.length < ledger.settings.current.limits.agents ? null : 'Waits for a free slot.';
  }

  #wake(): void {
    if (!this.#running) return;
    const services = this.#services;
    const { ledger } = services;
    for (const run of ledger.db
      .select()
      .from(runs)
      .where(eq(runs.state, 'queued'))
      .orderBy(runs.createdAt)
      .all()) {
      if (this.#jobs.has(run.id)) continue;
      const why = this.#reasonToWait(run);
      if (why === null) {
        const workspace = run.workspace === 'kept' ? 'present' : run.workspace;
        updateRun(ledger, run.id, { state: 'working', why: 'Starting.', workspace, keptWork: null });
        void this.#begin(run.id, 'drive', ({ abort, hooks }) => drive(services, run.id, abort.signal, hooks));
      } else if (why !== run.why) {
        updateRun(ledger, run.id, { why });
      }
    }
    if (!ledger.settings.loaded || [...this.#jobs.values()].some(({ kind }) => kind === 'chore')) return;
    const ended = runsToCleanUp(ledger).find(({ id }) => !this.#jobs.has(id));
    if (ended) void this.#begin(ended.id, 'chore', ({ abort }) => cleanUp(services, ended, abort.signal));
  }

  #begin(
    runId: string,
    kind: Job['kind'],
    work: (job: Omit<Job, 'finished'>) => Promise<void>,
  ): Promise<void> {
    const job = { kind, abort: new AbortController(), hooks: new EventEmitter<{ hook: [unknown] }>() };
    const result = work(job);
    const finished = result
      .catch((error: unknown) => this.#services.ledger.log.warn({ err: error, runId }, "A run's job failed"))
      .then(() => {
        this.#jobs.delete(runId);
        setImmediate(() => this.#wake());
      });
    this.#jobs.set(runId, { ...job, finished });
    return result;
  }
}
