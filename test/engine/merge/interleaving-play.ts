import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from 'es-toolkit';
import { temporaryFolder } from '../../support/git.ts';
import type { GitHubRepo, LoggedRequest } from '../../support/github/index.ts';
import type { Skep } from '../../support/skep.ts';
import { MERGE_REQUEST, named, Oracle, PULL_READ } from './interleaving-oracle.ts';
import { AT_THE_GATE, type Kind, type Mishap, type PullPlan, type RepoPlan } from './interleaving-plan.ts';

const FAULTY_FILE = 'faulty.txt';
const STATUS_READ = /^GET .*\/commits\/(\w+)\/status/;
const WRITE_REQUEST = /^PUT .*\/pulls\/(\d+)\//;
/** Counted in the engine's requests. An obstacle outlasts a merge. */
const AFTER = { checkBegins: 2, checkEnds: 8, mended: 30 };

type Pull = PullPlan & { number: number; branch: string; wantsApproval: boolean };

/** Plays the people and the CI of one repository, between the engine's requests. */
export class Play {
  readonly repo: GitHubRepo;
  readonly oracle: Oracle;
  readonly verify: string | null;
  readonly pulls: Pull[] = [];
  /** What has happened, for a failure's message. */
  readonly story: string[] = [];
  /** Obstacles that arose as the engine read a pull request that was fit to merge, and kept it from merging. */
  readonly refusals: Kind[] = [];
  readonly #agenda: { at: number; act: () => unknown }[] = [];
  readonly #checked = new Set<string>();
  readonly #passed = new Set<string>();
  /** Until the engine knows that a head has passed, it reads the pull request for other reasons than to merge it. */
  readonly #seenToPass = new Set<string>();
  readonly #approvedOnce = new Set<Pull>();
  #approving: Pull | null = null;
  readonly #faults: Kind[] = [];
  #files = 0;
  #hasNews = true;
  #tendedAt = -1;

  constructor(repo: GitHubRepo, testedBy: RepoPlan['testedBy']) {
    const log = testedBy === 'verify' ? join(temporaryFolder(), 'passed') : null;
    if (log) writeFileSync(log, '');
    this.repo = repo;
    this.oracle = new Oracle(repo, log);
    this.verify = log && `case "$(ls)" in *faulty*) exit 1;; esac; echo $(ls) >> '${log}'`;
  }

  async open({ nature, mishaps }: PullPlan) {
    const files = nature === 'faulty' ? { [FAULTY_FILE]: 'Wrong\n' } : this.#newFile();
    const { number, branch } = await this.repo.openPull({ title: `A change, ${nature}`, files });
    this.pulls.push({
      nature,
      mishaps: [...mishaps],
      number,
      branch,
      wantsApproval: nature !== 'never approved',
    });
  }

  /** Does all that is due before this request is served. Returns the faults that the request itself is to meet. */
  async before(request: LoggedRequest): Promise<Kind[]> {
    for (const pull of this.pulls) {
      await this.#startCheck(await this.#headOf(pull));
      const [next] = pull.mishaps;
      if (!next || !(await this.#isCue(next, pull, request))) continue;
      pull.mishaps.shift();
      if (AT_THE_GATE.includes(next)) this.#later(AFTER.mended, () => this.#countRefusal(next.kind, pull));
      this.#later(next.delay, () => this.#befall(next.kind, pull, request));
    }
    await this.#actUpTo(this.oracle.time);
    const checked = named(STATUS_READ, request);
    if (checked && this.#passed.has(checked)) this.#seenToPass.add(checked);
    await this.oracle.see(request);
    return this.#faults.splice(0);
  }

  /** The owner's turn. An approval may be refused, or be cut off by a crash, and is then given again. */
  async tend(skep: Skep) {
    const train = (await skep.call('train.list', {})).find(({ repo }) => repo === this.repo.name);
    const isMerging = train?.cars.some(({ state }) => state === 'merging');
    // While the engine asks nothing, time would stand still. But a slow merge must not find its obstacle gone.
    if (this.#tendedAt === this.oracle.time && !isMerging) await this.#actUpTo(Infinity);
    // A poll would take most of a minute to notice that a finished check has changed.
    if (this.#hasNews) {
      this.#hasNews = false;
      await skep.call('repos.sync', { repo: this.repo.name }).catch((error) => {
        // Approving a pull request that Skep has not listed would read it, just as the gate does.
        this.#hasNews = true;
        throw error;
      });
    }
    this.#tendedAt = this.oracle.time;
    for (const pull of this.pulls.filter(({ wantsApproval }) => wantsApproval)) {
      const item = `${this.repo.name}#${pull.number}`;
      // A second approval is given only when Skep asks, or it would cover a merge that Skep meant to make without it.
      if (this.#approvedOnce.has(pull) && (await skep.item(item))?.mover !== 'owner') continue;
      const headSha = await this.#headOf(pull);
      const wasApproved = this.oracle.approved.has(headSha);
      this.oracle.approved.add(headSha);
      pull.wantsApproval = false;
      const pulls = [{ item, headSha }];
      this.#approving = pull;
      const answer = await skep.call('pulls.approve', { pulls }).catch(() => null);
      this.#approving = null;
      if (answer?.[0]!.refusal && !wasApproved) this.oracle.approved.delete(headSha);
      if (answer?.[0]!.refusal === null) this.#approvedOnce.add(pull);
      else pull.wantsApproval = !(await this.repo.pull(pull.number)).merged;
    }
  }

  async #isCue({ cue }: Mishap, pull: Pull, request: LoggedRequest) {
    if (cue === 'start') return this.#approvedOnce.has(pull);
    const kind = { look: PULL_READ, write: WRITE_REQUEST, merge: MERGE_REQUEST }[cue];
    const isNamed = named(kind, request) === String(pull.number);
    if (cue !== 'look') return isNamed;
    const [head, base] = [await this.#headOf(pull), (await this.repo.tip())!];
    const isKnown = Boolean(this.verify) || this.#seenToPass.has(head);
    if (!isNamed || !isKnown || this.#approving === pull) return false;
    return this.oracle.objections(pull.number, head, [base]).length === 0;
  }

  async #befall(kind: Kind, pull: Pull, cue: LoggedRequest) {
    const { repo, oracle } = this;
    const { number } = pull;
    this.story.push(`${oracle.time}: ${kind}, #${number}, cued by ${cue.method} ${cue.path}`);
    if (kind === 'crash' || kind === 'lost reply' || kind === 'lost request') return this.#faults.push(kind);
    if (kind === 'base move') return repo.commit('main', this.#newFile());
    if ((await repo.pull(number)).merged) return;

    const head = await this.#headOf(pull);
    const mend = (act: () => unknown) => this.#announce(AFTER.mended, act);
    if (kind === 'failed check' || kind === 'pending check') {
      await this.#report(head, kind === 'failed check' ? 'failure' : 'pending');
      return mend(() => this.#report(head, 'success'));
    }
    if (kind === 'hold' || kind === 'close') {
      const set = async (isOn: boolean) => {
        if (!isOn && (await repo.pull(number)).merged) return;
        oracle.note(kind, number, isOn);
        if (kind === 'hold') return isOn ? repo.label(number, 'hold') : repo.unlabel(number, 'hold');
        // A merge or an update that the forge has turned down is not tried again until the owner says so.
        pull.wantsApproval ||= !isOn;
        return isOn ? repo.close(number) : repo.reopen(number);
      };
      await set(true);
      return mend(() => set(false));
    }
    await (kind === 'push' ? repo.commitToPull(number, this.#newFile()) : this.#pushInDisguise(pull, head));
    mend(() => (pull.wantsApproval = true));
  }

  /** A merge of the base into the branch, which slips in one more file. */
  async #pushInDisguise({ number, branch }: Pull, head: string) {
    const { git } = this.repo;
    const tree = git(
      'merge-tree',
      '--write-tree',
      'main',
      await this.repo.commitToPull(number, this.#newFile()),
    );
    const identity = ['-c', 'user.name=collaborator', '-c', 'user.email=collaborator@example.test'];
    const sha = git(...identity, 'commit-tree', tree, '-p', head, '-p', 'main', '-m', "Merge branch 'main'");
    git('update-ref', `refs/heads/${branch}`, sha);
    // Any push has the stand-in look at its branches again.
    await this.repo.commit('elsewhere', this.#newFile());
  }

  /** Where there is a verify command, only that finds the fault. */
  async #startCheck(sha: string) {
    if (this.#checked.has(sha)) return;
    this.#checked.add(sha);
    const fails = !this.verify && this.oracle.filesOf(sha).includes(FAULTY_FILE);
    this.#later(AFTER.checkBegins, () => this.#report(sha, 'pending'));
    this.#announce(AFTER.checkEnds, () => this.#report(sha, fails ? 'failure' : 'success'));
  }

  #report(sha: string, state: 'pending' | 'success' | 'failure') {
    this.oracle.note('check', sha, state !== 'success');
    if (state === 'success') this.#passed.add(sha);
    return this.repo.status(sha, 'build', state);
  }

  async #countRefusal(kind: Kind, { number }: Pull) {
    if (!(await this.repo.pull(number)).merged) this.refusals.push(kind);
  }

  async #actUpTo(time: number) {
    for (const { act } of remove(this.#agenda, ({ at }) => at <= time)) await act();
  }

  /** The owner has Skep read the repository after it. */
  #announce(requests: number, act: () => unknown) {
    this.#later(requests, () => {
      this.#hasNews = true;
      return act();
    });
  }

  #later(requests: number, act: () => unknown) {
    this.#agenda.push({ at: this.oracle.time + requests, act });
  }

  async #headOf({ branch }: Pull) {
    return (await this.repo.tip(branch))!;
  }

  #newFile() {
    return { [`part-${++this.#files}.txt`]: `${this.#files}\n` };
  }
}
