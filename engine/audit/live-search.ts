import type { AuditFilter, AuditMatches } from '../contract/audit.ts';
import { messageOf } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { audit } from '../store/tables/audit.ts';
import { criteriaOf, type Criteria } from './criteria.ts';
import { wholeLog } from './entries.ts';
import { matchesOf, type AuditReader } from './matches.ts';

/** Once a screenful has been found, only the count moves, and nobody reads it faster than this. */
const PROGRESS_EVERY_MS = 150;
const SCREENFUL = 30;

/** A search that goes on while someone listens: down through the log, and then through each new entry. */
export class LiveSearch {
  readonly #ledger: Ledger;
  readonly #thread: AuditReader;
  readonly #filter: AuditFilter;
  readonly #listeners = new Set<() => void>();
  /** Matches from before it began, newest first, and from since, oldest first. So both grow at their end. */
  readonly #older: number[] = [];
  readonly #newer: number[] = [];
  #work: { criteria: Criteria; descent: ReturnType<typeof matchesOf>; highest: number } | null = null;
  #searched = 0;
  #problem: string | null = null;
  #isRunning = false;
  #toldAt = performance.now();

  constructor(ledger: Ledger, thread: AuditReader, filter: AuditFilter) {
    this.#ledger = ledger;
    this.#thread = thread;
    this.#filter = filter;
  }

  get isFollowed(): boolean {
    return this.#listeners.size > 0;
  }

  follow(listener: () => void): () => void {
    this.#listeners.add(listener);
    const stopWatching = this.#ledger.store.watch([audit], () => void this.#run());
    void this.#run();
    return () => {
      stopWatching();
      this.#listeners.delete(listener);
    };
  }

  page(offset: number, limit: number): { ids: number[]; meta: AuditMatches } {
    const [older, newer] = [this.#older, this.#newer];
    const { low } = wholeLog(this.#ledger);
    while (older.at(-1)! < low) older.pop();
    while (newer[0]! < low) newer.shift();
    const total = newer.length + older.length;
    const ids = Array.from({ length: Math.min(limit, total - offset) }, (_, index) =>
      offset + index < newer.length ? newer.at(-1 - offset - index)! : older[offset + index - newer.length]!,
    );
    return { ids, meta: { total, searched: this.#searched, problem: this.#problem } };
  }

  async #run(): Promise<void> {
    if (this.#isRunning || this.#problem) return;
    this.#isRunning = true;
    try {
      while (this.isFollowed && (await this.#step()));
    } catch (error) {
      this.#problem = messageOf(error);
      this.#tell();
    } finally {
      this.#isRunning = false;
    }
  }

  /** False when there is nothing left to look at. */
  async #step(): Promise<boolean> {
    const log = wholeLog(this.#ledger);
    if (!this.#work) {
      const criteria = criteriaOf(this.#ledger, this.#filter);
      this.#work = { criteria, descent: matchesOf(this.#thread, criteria, log), highest: log.high };
    }
    const work = this.#work;
    if (this.#searched < 1) {
      const { ids, searched } = (await work.descent.next()).value ?? { ids: [], searched: 1 };
      const fillsScreen = ids.length > 0 && this.#older.length < SCREENFUL;
      this.#older.push(...ids);
      this.#searched = searched;
      if (fillsScreen || searched === 1 || performance.now() - this.#toldAt > PROGRESS_EVERY_MS) this.#tell();
      return true;
    }
    if (log.high <= work.highest) return false;
    const added = { low: work.highest + 1, high: log.high };
    const slices = await Array.fromAsync(matchesOf(this.#thread, work.criteria, added));
    for (const id of slices.flatMap(({ ids }) => ids).reverse()) this.#newer.push(id);
    work.highest = log.high;
    this.#tell();
    return true;
  }

  #tell(): void {
    this.#toldAt = performance.now();
    for (const listener of this.#listeners) listener();
  }
}
