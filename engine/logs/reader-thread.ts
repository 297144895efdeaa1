import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { messageOf, SkepError, type Reply } from '../contract/errors.ts';
import type { LogPage, LogRound } from '../contract/logs.ts';

/** Its memory is given back when no log has been read for this long. */
const IDLE_MS = 30_000;

export interface LogSource {
  /** Oldest first. They need not exist. */
  parts: string[];
  secrets: string[];
}

export type StoredRound = Pick<LogRound, 'firstPage' | 'pages'> & { marker: string };

export interface ReaderCalls {
  read(source: LogSource, page?: number): Promise<Omit<LogPage, 'rounds'> & { rounds: StoredRound[] }>;
  find(source: LogSource, query: string, from: number, backwards: boolean): Promise<number | null>;
  /** `titles` heads each round, by its marker. */
  export(source: LogSource, path: string, titles: Record<string, string>): Promise<Reply<void>>;
}

/** Starts the reader when it is needed. */
export class ReaderThread {
  readonly #script: string;
  #started: { worker: Worker; calls: BirpcReturn<ReaderCalls> } | null = null;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  async use<Value>(work: (reader: BirpcReturn<ReaderCalls>) => Promise<Value>): Promise<Value> {
    clearTimeout(this.#idleTimer);
    this.#users++;
    try {
      return await work(this.#started?.calls ?? this.#start());
    } finally {
      if (--this.#users === 0) this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
    }
  }

  close(cause: string = 'Skep is shutting down'): void {
    this.#started?.calls.$close(new SkepError('unavailable', `The log could not be read: ${cause}.`));
    void this.#started?.worker.terminate();
    this.#started = null;
  }

  #start(): BirpcReturn<ReaderCalls> {
    const worker = new Worker(this.#script, { execArgv: [] });
    worker.on('error', (error) => this.#started?.worker === worker && this.close(messageOf(error)));
    const calls = createBirpc<ReaderCalls>(
      {},
      {
        post: (message) => worker.postMessage(message),
        on: (receive) => worker.on('message', receive),
        timeout: -1,
      },
    );
    this.#started = { worker, calls };
    return calls;
  }
}
