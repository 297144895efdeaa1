import { EventEmitter } from 'node:events';
import { lte, sql } from 'drizzle-orm';
import { messageOf } from '../contract/errors.ts';
import type { Laptop } from '../contract/governor.ts';
import type { Role } from '../contract/settings.ts';
import { record } from '../ledger/audit.ts';
import { readFlag, writeFlag } from '../ledger/flags.ts';
import { createStateReader } from '../ledger/governor-state.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { recordTick } from '../ledger/run-records.ts';
import { decide } from '../policy/governor/decide.ts';
import type { Claim, Decision, GovernorState, Order } from '../policy/governor/state.ts';
import { surveyRecipe } from '../policy/surveys.ts';
import { backendHolds, pausedRoles, scheduleTicks } from '../store/tables/agents.ts';
import { pulses } from '../store/tables/conversation.ts';
import { pausedRepos, usageWindows } from '../store/tables/governor.ts';
import { standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { attempts, runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import { isNews, obey, storeClaim } from './carry-out.ts';
import { acceptOwnIssue, ownIssueFinder } from './own-issues.ts';

/** What the governor must ask of the world outside the store. */
export interface World {
  laptop(): Laptop;
  labelOf(backend: string): string;
  /** Throws, with the remedy, if no run could start on this backend. */
  requireReady(repoId: number, backend: string): Promise<void>;
  /** Why a survey would only repeat the last one, or null. */
  surveySkip(repoId: number, role: Role): Promise<string | null>;
}

/** How long a look at a backend, or at a repository's commits, is good for. */
const LOOK_MS = 30_000;
/** Memory, load and the clock change without an event, and a timer stands still while a laptop sleeps. */
const LONGEST_WAIT_MS = 30_000;
const BACKEND = 'backend ';
const WATCHED = [
  runs,
  attempts,
  pulses,
  standings,
  repos,
  flags,
  backendHolds,
  pausedRoles,
  pausedRepos,
  usageWindows,
  scheduleTicks,
];

/** Wakes on events, reads the state, asks the pure decision, and stores what it says. */
export class Governor {
  readonly changes = new EventEmitter<{ decided: [] }>();
  /** The last decision that was carried out. */
  latest: Decision | null = null;
  readonly #ledger: Ledger;
  readonly #world: World;
  readonly #readState: ReturnType<typeof createStateReader>;
  readonly #ownIssuesDue: ReturnType<typeof ownIssueFinder>;
  readonly #isDerived: () => boolean;
  readonly #hasLapsedHold: (now: number) => boolean;
  readonly #looks = new Map<string, { at: number; problem: string | null }>();
  readonly #looking = new Map<string, Promise<void>>();
  #timer: NodeJS.Timeout | undefined;
  #looksBeganAt = 0;
  #isOn = false;
  #isClosed = false;

  constructor(ledger: Ledger, world: World) {
    this.#ledger = ledger;
    this.#world = world;
    this.#readState = createStateReader(ledger);
    this.#ownIssuesDue = ownIssueFinder(ledger);
    this.#isDerived = ledger.store.cached([flags], () => readFlag(ledger.store, 'derived-with') !== null);
    const lapsed = ledger.db
      .select()
      .from(backendHolds)
      .where(lte(backendHolds.until, sql.placeholder('now')))
      .prepare();
    this.#hasLapsedHold = (now) => lapsed.get({ now }) !== undefined;
  }

  start(): void {
    if (this.#isClosed) return;
    this.#isOn = true;
    this.#looksBeganAt = this.#ledger.now();
    this.#ledger.store.watch(WATCHED, () => this.wake());
    this.#ledger.settings.onChange(() => {
      this.#looks.clear();
      this.#looksBeganAt = this.#ledger.now();
      this.wake();
    });
    this.wake();
  }

  close(): void {
    this.#isClosed = true;
    this.#isOn = false;
    clearTimeout(this.#timer);
  }

  wake(): void {
    if (!this.#isOn) return;
    clearTimeout(this.#timer);
    let wait = LONGEST_WAIT_MS;
    try {
      wait = Math.min(wait, (this.pass().nextWakeAt ?? Infinity) - this.#ledger.now());
    } catch (error) {
      this.#ledger.log.error({ err: error }, 'The governor could not decide');
    }
    this.#timer = setTimeout(() => this.wake(), wait);
  }

  /** The state as it is, and what would be decided. Nothing is changed. */
  consider(): { state: GovernorState; decision: Decision } {
    const state = this.#readState({
      laptop: this.#world.laptop(),
      labelOf: (backend) => this.#world.labelOf(backend),
      unready: (backend) => this.#look(BACKEND + backend)?.problem ?? null,
    });
    return { state, decision: decide(state) };
  }

  /** Reading, deciding and storing are one step, so nothing can change in between. */
  pass(): Decision {
    const ledger = this.#ledger;
    const { state, decision } = this.consider();
    // While items are being derived under new rules, a lane may still be that of the old ones.
    const claims = decision.claims.filter((claim) => this.#isDerived() && this.#isCleared(claim));
    const orders = decision.orders.filter((order) => isNews(state, order) && this.#canFailOver(state, order));
    const writes: (() => unknown)[] = [
      ...orders.map((order) => () => obey(ledger, state, order)),
      ...claims.map(
        (claim) => () => storeClaim(ledger, claim, state.repos.find(({ id }) => id === claim.repoId)!.level),
      ),
      ...this.#ownIssuesDue(state).map((item) => () => acceptOwnIssue(ledger, item)),
    ];
    if (decision.mode.mode !== state.mode.mode)
      writes.push(() => {
        writeFlag(ledger.store, 'mode', JSON.stringify(decision.mode));
        const text = `Went from ${state.mode.mode} to ${decision.mode.mode} mode. Actionable items: ${state.actionable}.`;
        record(ledger, { actor: 'skep', action: 'governor.mode', text });
      });
    if (this.#hasLapsedHold(state.now))
      writes.push(() => ledger.db.delete(backendHolds).where(lte(backendHolds.until, state.now)).run());
    if (writes.length > 0) ledger.store.write(() => writes.forEach((write) => write()));
    this.latest = decision;
    this.changes.emit('decided');
    return decision;
  }

  /** Settles when the looks that a pass began have ended, with whether there were any. */
  async looked(): Promise<boolean> {
    return (await Promise.all(this.#looking.values())).length > 0;
  }

  /** What the last look at each backend found wrong. Null while it is too soon to tell. */
  unreadyBackends(): { backend: string; problem: string; isFresh: boolean }[] | null {
    const now = this.#ledger.now();
    const looks = [...this.#looks].filter(([key]) => key.startsWith(BACKEND));
    if (!this.#isOn || (looks.length === 0 && now - this.#looksBeganAt < LOOK_MS)) return null;
    // A look is repeated only while there is work, and then soon after it has lapsed.
    return looks.flatMap(([key, { at, problem }]) =>
      problem === null
        ? []
        : [{ backend: key.slice(BACKEND.length), problem, isFresh: now - at < 3 * LOOK_MS }],
    );
  }

  #look(key: string): { problem: string | null } | undefined {
    const look = this.#looks.get(key);
    return look && Math.abs(this.#ledger.now() - look.at) < LOOK_MS ? look : undefined;
  }

  #isReady(repoId: number, backend: string): boolean {
    return this.#passes(BACKEND + backend, () => this.#world.requireReady(repoId, backend).then(() => null));
  }

  /** A run is better off waiting for a reset than failing on a fallback that is not installed. */
  #canFailOver({ runs: live }: GovernorState, order: Order): boolean {
    if (order.do !== 'start') return true;
    const run = live.find(({ id }) => id === order.run)!;
    return order.backend === run.backend || this.#isReady(run.repoId, order.backend);
  }

  /** A claim that needs a look outside is dropped for now. The look's end wakes the governor to decide again. */
  #isCleared({ repoId, role, backend, issue }: Claim): boolean {
    const isReady = this.#isReady(repoId, backend);
    if (issue || !isReady) return isReady;
    return this.#passes(`survey ${repoId} ${role}`, async () => {
      const skip = await this.#world.surveySkip(repoId, role).catch(messageOf);
      if (skip && !this.#isClosed)
        recordTick(this.#ledger, {
          repoId,
          recipe: surveyRecipe(role),
          runId: null,
          result: `Skipped. ${skip}`,
        });
      return skip;
    });
  }

  #passes(key: string, findProblem: () => Promise<string | null>): boolean {
    const known = this.#look(key);
    if (known || this.#looking.has(key)) return known?.problem === null;
    const looking = findProblem()
      .catch(messageOf)
      .then((problem) => {
        this.#looks.set(key, { at: this.#ledger.now(), problem });
        this.#looking.delete(key);
        this.wake();
      });
    this.#looking.set(key, looking);
    return false;
  }
}
