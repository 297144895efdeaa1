// Judges merges from the forge's side. It uses nothing of the engine's: only what people did, what the verify command
// wrote down, and the requests that arrived. Every commit adds a file of its own, so names say all about a tree.
import { readFileSync } from 'node:fs';
import { isSubset, memoize, union, xor } from 'es-toolkit';
import type { GitHubRepo, LoggedRequest } from '../../support/github/index.ts';

export const MERGE_REQUEST = /^PUT .*\/pulls\/(\d+)\/merge(-async)?$/;
export const PULL_READ = /^GET .*\/pulls\/(\d+)$/;
const REVIEWS_READ = /^GET .*\/pulls\/(\d+)\/reviews/;
const CHECKS_READ = /^GET .*\/commits\/(\w+)\/check-runs/;

/** The number or commit that the request names, if it is of that kind. */
export const named = (kind: RegExp, { method, path }: LoggedRequest) => kind.exec(`${method} ${path}`)?.[1];

export class Oracle {
  readonly violations: string[] = [];
  readonly approved = new Set<string>();
  readonly #repo: GitHubRepo;
  /** Null where only checks test. */
  readonly #verifyLog: string | null;
  readonly #requests: LoggedRequest[] = [];
  /** How many requests had come when each began, by `hold 3`, `close 3` or `check SHA`. */
  readonly #obstacles = new Map<string, number>();
  readonly #reported = new Set<string>();
  readonly #pins = new Set<string>();

  readonly filesOf = memoize((sha: string) => this.#repo.git('ls-tree', '--name-only', sha).split('\n'));
  readonly #parentsOf = memoize((sha: string) => this.#repo.git('log', '-1', '--format=%P', sha).split(' '));

  constructor(repo: GitHubRepo, verifyLog: string | null) {
    this.#repo = repo;
    this.#verifyLog = verifyLog;
  }

  /** The test's only clock. */
  get time() {
    return this.#requests.length;
  }

  note(kind: 'hold' | 'close' | 'check', subject: number | string, isInTheWay: boolean) {
    const key = `${kind} ${subject}`;
    if (kind === 'check') this.#reported.add(String(subject));
    if (!isInTheWay) this.#obstacles.delete(key);
    else if (!this.#obstacles.has(key)) this.#obstacles.set(key, this.time);
  }

  /** What is against merging this head into any of `bases`, leaving out what began after the request at `since`. */
  objections(number: number, head: string, bases: string[], since = this.time): string[] {
    const stands = (key: string) => (this.#obstacles.get(key) ?? Infinity) <= since;
    return Object.entries({
      'not approved': !this.#isApproved(head),
      held: stands(`hold ${number}`),
      closed: stands(`close ${number}`),
      'failing or pending': stands(`check ${head}`),
      'without a check': !this.#verifyLog && !this.#reported.has(head),
      'not tested on its base': !bases.some((base) => this.#isTested(head, base)),
    }).flatMap(([objection, holds]) => (holds ? objection : []));
  }

  /** Call just before the request is served. */
  async see(request: LoggedRequest) {
    const merging = named(MERGE_REQUEST, request);
    if (merging) await this.#judge(Number(merging), JSON.parse(request.body).sha);
    this.#requests.push(request);
  }

  /** The pull requests in the base's history, in order. Each must have come by a request that was judged. */
  merges(): number[] {
    const log = this.#repo.git('log', '--reverse', '--first-parent', '--merges', '--format=%P %s', 'main');
    return [...log.matchAll(/^\w+ (\w+) Merge pull request #(\d+)/gm)].map(([, head, number]) => {
      if (!this.#pins.has(`${number} ${head}`)) this.violations.push(`#${number} merged at another commit`);
      return Number(number);
    });
  }

  /** A request is judged whether or not the forge grants it, since an admin's token is refused very little. */
  async #judge(number: number, head: string | undefined) {
    const fault = (what: string) => void this.violations.push(`#${number} at ${head} was sent ${what}`);
    if (!head) return fault('with no pin');
    this.#pins.add(`${number} ${head}`);
    if ((await this.#repo.pull(number)).merged) return fault('again');
    const look = this.#lastLook(number);
    if (look === null) return fault('without being read again');
    // No forge pins a merge to its base, so the base that counts is the one that was last read. It must hold every merge.
    const newest = this.#repo.git('rev-list', '--first-parent', '--parents', 'main').split('\n');
    const lastMerge = newest.findIndex((line) => line.split(' ').length !== 2);
    const tips = newest.slice(0, lastMerge + 1).map((line) => line.split(' ')[0]!);
    const bases = tips.filter((tip) =>
      this.#requests.slice(look).some((each) => named(CHECKS_READ, each) === tip),
    );
    if (bases.length === 0) return fault('without its base being read again');
    for (const objection of this.objections(number, head, bases, look)) fault(`though ${objection}`);
  }

  /**
   * Where the last whole reading of a pull request began: the one that goes on to its reviews, which polling leaves out.
   * Null if there has been none since the last merge request.
   */
  #lastLook(number: number): number | null {
    const lastBefore = (end: number, kind: RegExp) =>
      this.#requests.findLastIndex((each, at) => at < end && named(kind, each) === String(number));
    let look = lastBefore(lastBefore(this.time, REVIEWS_READ), PULL_READ);
    const lastMerge = this.#requests.findLastIndex((each) => named(MERGE_REQUEST, each));
    if (look <= lastMerge) return null;
    // A read that fails is repeated, while the base is being read beside it.
    const earlier = this.#requests[lastBefore(look, PULL_READ)];
    if (earlier && (earlier.dropped || earlier.status >= 500)) look = this.#requests.indexOf(earlier);
    return look;
  }

  /** As that commit, or as one that it adds only the base to. */
  #isApproved(sha: string): boolean {
    if (this.approved.has(sha)) return true;
    const [own, base] = this.#parentsOf(sha);
    if (!own || !base) return false;
    return (
      xor(this.filesOf(sha), union(this.filesOf(own), this.filesOf(base))).length === 0 &&
      this.#isApproved(own)
    );
  }

  /** A batch tests other pull requests with it. A check tests only what the head itself holds. */
  #isTested(head: string, base: string): boolean {
    const passed = this.#verifyLog
      ? readFileSync(this.#verifyLog, 'utf8')
          .split('\n')
          .map((line) => line.split(' '))
      : [this.filesOf(head)];
    return passed.some((files) => isSubset(files, [...this.filesOf(head), ...this.filesOf(base)]));
  }
}
