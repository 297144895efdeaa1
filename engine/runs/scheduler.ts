import { eq, inArray } from 'drizzle-orm';
import { runById } from '../ledger/lookup.ts';
import { updatePulse } from '../ledger/pulses.ts';
import { updateRun } from '../ledger/run-records.ts';
import { items } from '../store/tables/items.ts';
import { runs, type Run } from '../store/tables/runs.ts';
import { pruneAttachments } from './attachments.ts';
import { endOldAttempts } from './attempts.ts';
import { cleanUp, runsToCleanUp } from './clean-up.ts';
import { drive } from './drive.ts';
import type { AgentLine } from './run-context.ts';
import type { RunServices } from './services.ts';

interface Job {
  kind: 'drive' | 'chore';
  abort: AbortController;
  line: AgentLine;
  finished: Promise<void>;
}

/** Drives the runs that the governor has set to work, and no others. A run has at most one job at a time, so none of them race. */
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
    ledger.store.watch([runs, items], () => this.#wake());
    ledger.settings.onChange(() => this.#wake());
    this.#wake();
    pruneAttachments(this.#services).catch((error: unknown) =>
      ledger.log.warn({ err: error }, 'Old attachments stay'),
    );
  }

  /** Ends the run's process, if it has one. The caller has stored why. */
  abort(runId: string): void {
    const job = this.#jobs.get(runId);
    if (job?.kind === 'drive') job.abort.abort();
  }

  lineOf(runId: string): AgentLine | undefined {
    return this.#jobs.get(runId)?.line;
  }

  /** Runs work as soon as the run's workspace is not being examined or removed. */
  async afterChore<Result>(runId: string, work: () => Result): Promise<Result> {
    while (this.#jobs.get(runId)?.kind === 'chore') await this.#jobs.get(runId)!.finished;
    return work();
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
      updatePulse(ledger, run.id, { tool: null, stalled: false });
      if (run.state === 'working') updateRun(ledger, run.id, { state: 'queued' }, event);
      // Its terminal is gone, and starting the agent again would only pay for the same question.
      if (run.waitsFor === 'terminal') updateRun(ledger, run.id, { waitsFor: 'answer' }, event);
    }
  }

  #wake(): void {
    if (!this.#running) return;
    const services = this.#services;
    const { ledger } = services;
    for (const [id, job] of this.#jobs) {
      const { state, parked } = runById(ledger, id);
      // An agent that waits for the owner stays open, unless its slot is wanted.
      if (job.kind === 'drive' && state !== 'working' && (state !== 'needs-you' || parked)) job.abort.abort();
    }
    for (const { id } of ledger.db
      .select({ id: runs.id })
      .from(runs)
      .where(eq(runs.state, 'working'))
      .all()) {
      if (!this.#jobs.has(id))
        void this.#begin(id, 'drive', ({ abort, line }) => drive(services, id, abort.signal, line));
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
    const job = { kind, abort: new AbortController(), line: { session: null, repliers: new Map() } };
    // From then on an answer must resume the conversation, since the agent that asked is going.
    job.abort.signal.addEventListener('abort', () => job.line.repliers.clear());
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
