import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { TrainCar } from '../contract/review.ts';
import { findBase } from '../ledger/heads.ts';
import { repoById, settingsOfRepo } from '../ledger/lookup.ts';
import { readBase } from '../remotes/read-base.ts';
import type { WorkServices } from '../services/work-services.ts';
import { advance } from './advance.ts';
import { carsOn, isMergeUnderWay, pullsOn, TRAIN_TODOS, type Line } from './cars.ts';
import { watchLanding } from './landing.ts';
import type { Pass, Progress } from './pass.ts';
import { Tester } from './tester.ts';

/** A train that waits looks again soon, and then less and less often. */
const NAP_MS = { first: 500, longest: 60_000 };

export interface TrainNeeds {
  /** Why nothing may be tested or merged here now, such as a pause. `unattended` if the owner asked for none of it. */
  obstacle(repoId: number, unattended: boolean): string | null;
}

export interface Doing {
  why: string;
  state: TrainCar['state'];
  pullIds: number[];
  since: number;
}

/** The loop of one branch's train. It keeps nothing that it could not work out again from the store and the mirror. */
export class Train {
  readonly line: Line;
  readonly finished: Promise<void>;
  doing: Doing | null = null;
  readonly #services: WorkServices;
  readonly #needs: TrainNeeds;
  readonly #announce: () => void;
  #work = new AbortController();
  #nap = new AbortController();
  #news = '';
  #closed = false;

  constructor(services: WorkServices, needs: TrainNeeds, line: Line, announce: () => void) {
    this.#services = services;
    this.#needs = needs;
    this.line = line;
    this.#announce = announce;
    this.finished = this.#run();
  }

  /** Only a change in what it would act on is worth a request to the forge. */
  nudge(): void {
    const { ledger } = this.#services;
    const base = findBase(ledger, this.line.repoId, this.line.branch);
    const cars = pullsOn(ledger, this.line, ['merge']).map(({ item }) => [
      item.id,
      item.head?.sha,
      item.pull?.behind,
    ]);
    const obstacle = this.#needs.obstacle(this.line.repoId, false);
    const news = JSON.stringify([
      cars,
      obstacle,
      base?.sha,
      base?.landing?.at,
      base?.stopped,
      isMergeUnderWay(ledger, this.line),
    ]);
    if (news !== this.#news) this.#nap.abort();
    if (obstacle) this.#work.abort();
    this.#news = news;
  }

  close(): void {
    this.#closed = true;
    this.#work.abort();
    this.#nap.abort();
  }

  #say: Pass['say'] = (why, state = 'waiting', cars = []) => {
    if (this.doing?.why === why) return;
    this.doing = { why, state, pullIds: cars.map(({ pull }) => pull.id), since: this.#services.ledger.now() };
    this.#announce();
  };

  #hasWork(): boolean {
    const { ledger } = this.#services;
    const repo = repoById(ledger, this.line.repoId);
    const isWatched = Boolean(findBase(ledger, repo.id, this.line.branch)?.landing);
    return repo.active && (isWatched || pullsOn(ledger, this.line, TRAIN_TODOS).length > 0);
  }

  async #run(): Promise<void> {
    const { ledger } = this.#services;
    for (let naps = 0; !this.#closed && this.#hasWork();) {
      [this.#work, this.#nap] = [new AbortController(), new AbortController()];
      const progress = await this.#pass(this.#work.signal).catch((error: unknown): Progress => {
        if (this.#work.signal.aborted) return 'waits';
        if (!(error instanceof SkepError)) ledger.log.error({ err: error }, 'A merge train failed');
        this.#say(`${messageOf(error)} Skep will try again.`);
        return 'waits';
      });
      if (progress === 'moved') naps = 0;
      else if (!this.#closed && this.#hasWork()) {
        const ms = Math.min(NAP_MS.first * 2 ** naps++, NAP_MS.longest);
        await sleep(ms, undefined, { signal: this.#nap.signal }).catch(() => {});
      }
    }
  }

  async #pass(signal: AbortSignal): Promise<Progress> {
    const { ledger, remotes } = this.#services;
    const { line } = this;
    const waits = (why: string): Progress => (this.#say(why), 'waits');
    const isAskedFor = carsOn(ledger, line).some(({ by }) => by === 'owner');
    const obstacle = this.#needs.obstacle(line.repoId, !isAskedFor);
    if (obstacle) return waits(obstacle);
    if (isMergeUnderWay(ledger, line)) return waits('Waits for a merge to finish.');

    const stored = repoById(ledger, line.repoId);
    const [remote, repo] = [remotes.of(stored), settingsOfRepo(ledger, stored)];
    // In turn with merges, so that the base which is read holds all of those that are on record.
    const base = await remote.merges(() => readBase(ledger, remote, line.branch));
    signal.throwIfAborted();
    const tester = new Tester(this.#services, line, remote.mirror, repo);
    const pass = { ledger, remote, line, repo, base, tester, signal, say: this.#say };
    const landing = await watchLanding(pass);
    if (landing) return waits(landing);
    const progress = await advance(pass);
    if (progress === 'moved' || carsOn(ledger, line).length === 0) this.#rest();
    return progress;
  }

  #rest(): void {
    this.doing = null;
    this.#announce();
  }
}
