import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { failureOf } from '../forge/failures.ts';
import type { ForgeReader } from '../forge/forge.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById } from '../ledger/lookup.ts';
import { stillFailing } from '../policy/obstacles.ts';
import { repos } from '../store/tables/repos.ts';

const EVERY_POLLS = 2;
/** A check may start late, or skip a commit. One that stays away has been renamed or removed. */
const FORGOTTEN_AFTER_MS = 6 * 60 * 60_000;

/** Reads the checks at the tip of the default branch by its name, which needs no fetch and is free while nothing changes. */
export class DefaultBranch {
  readonly #ledger: Ledger;
  readonly #forge: ForgeReader;
  readonly #repoId: number;
  readonly #lastSeen = new Map<string, number>();
  #readAt = -Infinity;

  constructor(ledger: Ledger, repoId: number, forge: ForgeReader) {
    this.#ledger = ledger;
    this.#repoId = repoId;
    this.#forge = forge;
  }

  async readIfDue(): Promise<void> {
    const { db, store, settings, now } = this.#ledger;
    const { forge, defaultBranch, failing: known } = repoById(this.#ledger, this.#repoId);
    const poll = settings.current.forges[forge]?.poll;
    if (!poll || defaultBranch === null || Math.abs(now() - this.#readAt) < EVERY_POLLS * poll) return;
    const checks = await this.#forge.checks(defaultBranch).catch((error: unknown) => {
      // There may be no commit yet, or no right to read checks. Neither keeps issues from being read.
      if (['missing', 'rejected', 'unauthorized'].includes(failureOf(error) ?? '')) return [];
      throw error;
    });
    this.#readAt = now();
    const unmet = known.filter((name) => !this.#lastSeen.has(name));
    for (const name of [...unmet, ...checks.map((check) => check.name)]) this.#lastSeen.set(name, now());
    const recent = known.filter((name) => now() - this.#lastSeen.get(name)! < FORGOTTEN_AFTER_MS);
    const failing = stillFailing(recent, checks);
    if (isDeepStrictEqual(failing, known)) return;
    store.write(() => db.update(repos).set({ failing }).where(eq(repos.id, this.#repoId)).run());
  }
}
