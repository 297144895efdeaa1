import { parentPort, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { messageOf, SkepError } from '../contract/errors.ts';

/** Its memory is given back when nothing has been read for this long. */
const IDLE_MS = 30_000;
const SHUTTING_DOWN = 'Skep is shutting down';

function unreadable(cause: string): SkepError {
  return new SkepError('unavailable', `The log could not be read: ${cause}.`);
}

/** A thread for reading that would hold up the engine. It starts when it is needed. */
export class ReaderThread<Calls extends object> {
  readonly #script: string;
  readonly #workerData: unknown;
  readonly #uses = new Set<Promise<unknown>>();
  #started: { worker: Worker; calls: BirpcReturn<Calls> } | null = null;
  #idleTimer: NodeJS.Timeout | undefined;
  #isFinishing = false;

  constructor(script: string, workerData?: unknown) {
    this.#script = script;
    this.#workerData = workerData;
  }

  async use<Value>(work: (reader: BirpcReturn<Calls>) => Promise<Value>): Promise<Value> {
    if (this.#isFinishing) throw unreadable(SHUTTING_DOWN);
    clearTimeout(this.#idleTimer);
    const use = work(this.#started?.calls ?? this.#start());
    this.#uses.add(use);
    try {
      return await use;
    } finally {
      this.#uses.delete(use);
      if (this.#uses.size === 0) this.#idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    }
  }

  async close(cause: string = SHUTTING_DOWN): Promise<void> {
    const started = this.#started;
    this.#started = null;
    started?.calls.$close(unreadable(cause));
    await started?.worker.terminate();
  }

  /** Closes it for good once its calls have returned, since ending a thread inside native code can end the process. */
  async finish(): Promise<void> {
    this.#isFinishing = true;
    await Promise.allSettled(this.#uses);
    await this.close();
  }

  #start(): BirpcReturn<Calls> {
    const worker = new Worker(this.#script, { execArgv: [], workerData: this.#workerData });
    worker.on('error', (error) => this.#started?.worker === worker && void this.close(messageOf(error)));
    const calls = createBirpc<Calls>(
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

/** For the thread's own script. */
export function answerCalls(calls: object): void {
  createBirpc(calls, {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => parentPort!.on('message', receive),
  });
}
