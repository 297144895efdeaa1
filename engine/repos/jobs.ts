import { randomUUID } from 'node:crypto';
import { SkepError } from '../contract/errors.ts';
import type { JobProgress } from '../contract/repos.ts';
import { watchTransfers } from '../git/transfer.ts';

export interface Job {
  id: string;
  signal: AbortSignal;
  /** Also where a cancelled job stops. */
  begin(stage: string): void;
}

/** Inspections and tests that are under way. They are the owner's own clicks, so none outlives the engine. */
export class RepoJobs {
  readonly #live = new Map<string, { abort: AbortController; progress: JobProgress }>();
  readonly #listeners = new Set<() => void>();

  async run<Result>(name: string | undefined, work: (job: Job) => Promise<Result>): Promise<Result> {
    const id = name ?? randomUUID();
    if (this.#live.has(id)) throw new SkepError('refused', `A job named ${id} is already under way.`);
    const entry = {
      abort: new AbortController(),
      progress: { stage: 'Finding the repository', percent: null } as JobProgress,
    };
    const { signal } = entry.abort;
    const report = (change: Partial<JobProgress>): void => {
      entry.progress = { ...entry.progress, ...change };
      this.#announce();
    };
    const begin = (stage: string): void => {
      signal.throwIfAborted();
      report({ stage, percent: null });
    };
    // The answer does not wait for a forge that has stalled.
    const cancelled = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    this.#live.set(id, entry);
    this.#announce();
    try {
      const watcher = { signal, onPercent: (percent: number): void => report({ percent }) };
      return await Promise.race([watchTransfers(watcher, () => work({ id, signal, begin })), cancelled]);
    } finally {
      this.#live.delete(id);
      this.#announce();
    }
  }

  progressOf(id: string): JobProgress | null {
    return this.#live.get(id)?.progress ?? null;
  }

  /** One that has ended already is no error. */
  cancel(id: string): void {
    this.#live.get(id)?.abort.abort(new SkepError('refused', 'Cancelled.'));
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  close(): void {
    this.#listeners.clear();
    for (const id of this.#live.keys()) this.cancel(id);
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
