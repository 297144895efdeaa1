import { and, avg, desc, eq, gt, or } from 'drizzle-orm';
import { trialTerminal } from '../contract/repos.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Mirror } from '../git/mirror.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runById, verificationOf } from '../ledger/lookup.ts';
import { isTrustedBot } from '../policy/reviews.ts';
import type { WorkServices } from '../services/work-services.ts';
import { trials, type Trial } from '../store/tables/merging.ts';
import type { Car, Line } from './cars.ts';
import type { Commit, Link } from './chain.ts';

/** A failure may have been the network's or the computer's, so it is believed for only so long. */
export const FAILURE_KEEPS_MS = 30 * 60_000;
const OUTPUT_KEPT = 8_000;
const TIMED_TRIALS = 10;

export type Result = Pick<Trial, 'passed' | 'command' | 'output' | 'at'>;

export function trainTerminal({ repoId, branch }: Line): string {
  return trialTerminal(`train-${repoId}-${Buffer.from(branch).toString('hex').slice(0, 40)}`);
}

/** Null until a test has been timed. */
export function usualTestMs({ db }: Ledger, repoId: number): number | null {
  const latest = db
    .select({ ms: trials.ms })
    .from(trials)
    .where(and(eq(trials.repoId, repoId), eq(trials.passed, true)))
    .orderBy(desc(trials.at))
    .limit(TIMED_TRIALS)
    .as('latest');
  const { ms } = db
    .select({ ms: avg(latest.ms) })
    .from(latest)
    .get()!;
  return ms === null ? null : Number(ms);
}

/** Runs a repository's verify command on merged results, and remembers each by its files. */
export class Tester {
  readonly #services: WorkServices;
  readonly #line: Line;
  readonly #mirror: Mirror;
  readonly #repo: RepoSettings;
  readonly #recipe: string;

  constructor(services: WorkServices, line: Line, mirror: Mirror, repo: RepoSettings) {
    this.#services = services;
    this.#line = line;
    this.#mirror = mirror;
    this.#repo = repo;
    this.#recipe = JSON.stringify([repo.setup, repo.verify, repo.workdir]);
  }

  known(tree: string): Result | undefined {
    const { db, now } = this.#services.ledger;
    const stillHolds = or(
      eq(trials.passed, true),
      and(eq(trials.counts, true), gt(trials.at, now() - FAILURE_KEEPS_MS)),
    );
    return db
      .select()
      .from(trials)
      .where(
        and(
          eq(trials.repoId, this.#line.repoId),
          eq(trials.tree, tree),
          eq(trials.recipe, this.#recipe),
          stillHolds,
        ),
      )
      .orderBy(desc(trials.id))
      .get();
  }

  /** A pull request that holds its base has passed on it already, in its own run. That counts as a test here. */
  async adopt({ car, tree }: Link): Promise<boolean> {
    const { db, store } = this.#services.ledger;
    const own = verificationOf(this.#services.ledger, car.facts.run?.id ?? null, car.pull.head.sha);
    if (
      own?.result !== 'passed' ||
      own.command !== this.#repo.verify ||
      (await this.#mirror.treeOf(own.sha)) !== tree
    )
      return false;
    const trial = { repoId: this.#line.repoId, tree, recipe: this.#recipe, cars: [], ms: null };
    store.write(() =>
      db
        .insert(trials)
        .values({ ...trial, command: own.command!, passed: true, at: own.at, output: '' })
        .run(),
    );
    return true;
  }

  /** `cars` are those that the commit holds beyond the base. A pass from before `since` is not enough. */
  async test(commit: Commit, cars: Car[], signal: AbortSignal, since = 0): Promise<Result> {
    const { ledger, verifySlots, cleanCheckouts } = this.#services;
    const { repoId, branch } = this.#line;
    const known = this.known(commit.tree);
    if (known && (!known.passed || known.at >= since)) return known;
    const hasOutsiders =
      cars.some(({ facts }) => this.#adoptsOutsider(facts)) ||
      cars.some(({ pull, facts }) => !pull.own && (!pull.authorTrusted || isTrustedBot(pull, facts.work)));
    verifySlots.concurrency = ledger.settings.current.limits.verifies;
    return verifySlots(async () => {
      signal.throwIfAborted();
      const began = performance.now();
      const { code, tail, isSetup } = await cleanCheckouts.run({
        // A stranger's code gets neither the owner's files nor the caches that other tests rest on.
        repo: hasOutsiders ? { ...this.#repo, copy: {} } : this.#repo,
        cacheName: hasOutsiders ? undefined : String(repoId),
        mirror: this.#mirror,
        branch,
        sha: commit.sha,
        command: this.#repo.verify,
        terminal: trainTerminal(this.#line),
        signal,
      });
      const result = {
        at: ledger.now(),
        passed: code === 0,
        command: isSetup ? this.#repo.setup! : this.#repo.verify!,
        output: tail.slice(-OUTPUT_KEPT),
      };
      this.#save(commit.tree, cars, result, Math.round(performance.now() - began));
      return result;
    });
  }

  #adoptsOutsider({ run }: Car['facts']): boolean {
    const { ledger } = this.#services;
    const adopted = run && runById(ledger, run.id).adopts;
    return adopted !== null && !ledger.facts.factsOf(adopted).item.authorTrusted;
  }

  #save(tree: string, cars: Car[], result: Result, ms: number): void {
    const { ledger } = this.#services;
    const { repoId, branch } = this.#line;
    const held = cars.map(({ pull }) => ({ number: pull.number, sha: pull.head.sha }));
    const outcome = result.passed ? 'passed' : 'failed';
    const text = `\`${result.command}\` ${outcome} on ${[branch, ...held.map(({ number }) => `#${number}`)].join(' + ')}.`;
    ledger.store.write(() => {
      ledger.db
        .insert(trials)
        .values({ ...result, repoId, tree, recipe: this.#recipe, cars: held, ms })
        .run();
      for (const itemId of cars.length > 0 ? cars.map(({ pull }) => pull.id) : [null])
        record(ledger, { actor: 'skep', action: `train.${outcome}`, repoId, itemId, text });
    });
  }
}
