import { eq, inArray } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { writeFlag } from '../../../engine/ledger/flags.ts';
import { itemById } from '../../../engine/ledger/lookup.ts';
import { mark } from '../../../engine/ledger/marks.ts';
import { insertRun, updateRun } from '../../../engine/ledger/run-records.ts';
import { recordWindow } from '../../../engine/ledger/spending.ts';
import { QUEUED } from '../../../engine/runs/reopen.ts';
import { pausedRoles } from '../../../engine/store/tables/agents.ts';
import { pausedRepos } from '../../../engine/store/tables/governor.ts';
import { acceptances, items } from '../../../engine/store/tables/items.ts';
import { DAY, Desk, HOUR, MINUTE } from './simulation-desk.ts';
import { Oracle, RULES, type Row } from './simulation-oracle.ts';
import { TICK, Workers } from './simulation-workers.ts';

const REPOS = 20;
const ISSUES = { backlog: 500, all: 2000 };
/** The last days bring no new issue and no upset, so that whatever is left by the end has been starved. */
const DAYS = { eventful: 24, all: 30 };
const LEVEL_ON_DAY: Record<number, number> = { 2: 6, 5: 2, 6: 3, 7: 4, 8: 5, 14: 6, 18: 1, 19: 5, 22: 6 };
const LABELS = ['bug', 'bug', 'bug', 'tests', 'docs', 'security', 'ci', 'refactor', 'P1', 'priority/low'];
export const SURVEYS = new Map([
  [3, 'quality'],
  [4, 'scanner'],
  [5, 'dedupe'],
]);

function settings() {
  return {
    level: 5,
    repos: range(1, REPOS + 1).map((id) => ({
      name: `acme/r${id}`,
      forge: 'home',
      surveys: SURVEYS.has(id) ? [SURVEYS.get(id)] : [],
      ...(id === 1 && { budget: { dollars: RULES.firstRepoDollars } }),
      ...(id === 2 && { level: 5 }),
    })),
    agents: { defaults: { backend: 'claude', fallback: ['codex'] } },
    limits: {
      agents: RULES.agents,
      open_pulls: RULES.openPulls,
      own_issues: RULES.ownIssues,
      claim_time: '1d',
    },
    budget: {
      period: 'day',
      tokens: RULES.dayTokens,
      dollars: 'off',
      run: { tokens: RULES.runTokens, time: '2h' },
    },
    laptop: { quiet_hours: `${RULES.quietHour}:00-${RULES.quietHour + 1}:00` },
  };
}

/** A month in the life of an owner, a laptop and twenty repositories. */
export class World {
  readonly desk = new Desk(settings());
  readonly oracle = new Oracle();
  readonly counts: Record<string, number> = {};
  /** Lets a test keep the governor from learning that the laptop has slept. */
  hidesWakes = false;
  readonly #workers = new Workers(this);
  readonly #liveRuns = this.desk.sqlite.prepare<[], Row>(
    `select id, repo_id repoId, item_id itemId, role, backend, authority, outcome, state, step, parked
     from runs where state in ('queued', 'working', 'needs-you') order by rowid`,
  );
  readonly #selfAccepted = this.desk.sqlite
    .prepare<[number], number>('select item_id from marks where self_accepted_at = ?')
    .pluck();
  readonly #finalEnds = this.desk.sqlite.prepare<[number], Row>(
    `select repo_id repoId, item_id itemId from runs where state in ('failed', 'stopped') and ended_at = ? and final`,
  );
  #seed: number;
  #arrived = 0;

  constructor(seed: number) {
    this.#seed = seed;
    this.oracle.pinnedLevels.set(2, 5);
    this.desk.surveySkip = () => (this.chance(0.5) ? 'Nothing has changed.' : null);
  }

  readonly random = () => (this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  readonly chance = (share: number) => this.random() < share;
  readonly count = (what: string) => void (this.counts[what] = (this.counts[what] ?? 0) + 1);

  #pick<Value>(values: Value[]) {
    return values[Math.floor(this.random() * values.length)]!;
  }

  async live() {
    const { desk } = this;
    const start = desk.time;
    await desk.followRules();
    for (let day = 0; day < DAYS.all; day += 1) {
      const morning = start + day * DAY + 7 * HOUR;
      await this.#sleepUntil(morning);
      for (let tick = 1; tick < 64; tick += 1) {
        this.#moveClock(morning + tick * TICK);
        const share = Math.min(1, (day + tick / 64) / DAYS.eventful);
        desk.ledger.store.write(() => {
          while (this.#arrived < ISSUES.backlog + share * (ISSUES.all - ISSUES.backlog)) this.#openIssue();
        });
        // These come while agents are at work, so it is the gate that must stop what they then ask for.
        if (tick === 20 && LEVEL_ON_DAY[day])
          await desk.set(['level'], (this.oracle.level = LEVEL_ON_DAY[day]!));
        desk.ledger.store.write(() => this.#upset(day < DAYS.eventful));
        const working = this.#liveRuns.all().filter(({ state }) => state === 'working');
        for (const run of working)
          if (day < DAYS.eventful && run.authority === 'level' && this.chance(0.05))
            await this.#workers.fileIssue(run);
        desk.ledger.store.write(() => working.forEach((run) => this.#workers.work(run)));
        if (tick % 6 === 0) desk.ledger.store.write(() => this.#visit());
        if (this.chance(0.01)) this.#crash();
        await this.#govern();
      }
    }
    this.oracle.inspectEnd();
  }

  #moveClock(time: number) {
    this.desk.time = this.oracle.now = time;
    this.desk.standings.expire();
  }

  async #govern() {
    const { desk, oracle } = this;
    const { waits, mode } = await desk.settle();
    for (const why of new Set([mode.mode, ...waits.map((wait) => wait.why.replace(/\S*\d\S*/g, 'N'))]))
      this.count(why);
    const accepted = this.#selfAccepted.all(desk.time);
    for (const id of accepted) oracle.selfAccepted(oracle.issues.get(id)!);
    // Accepting an issue wakes the governor too.
    if (accepted.length > 0) await desk.settle();
    for (const run of this.#finalEnds.all(desk.time)) oracle.failed(run, true);
    const live = this.#liveRuns.all();
    oracle.inspect(live);
    this.#workers.closeAgents(live);
  }

  /** With two short wakes in the night, online and freshly synced, so that only the wake itself holds work back. */
  async #sleepUntil(morning: number) {
    for (const at of [morning - 5 * HOUR, morning - 2 * HOUR, morning]) {
      this.oracle.wokeAt = at;
      if (!this.hidesWakes) this.desk.laptop.wokeAt = at;
      this.#moveClock(at + MINUTE / 3);
      this.desk.sync();
      await this.#govern();
    }
  }

  #crash() {
    const { desk, oracle } = this;
    for (const { id, state } of this.#liveRuns.all()) {
      if (state !== 'working') continue;
      updateRun(desk.ledger, id, { state: 'queued' });
      oracle.requeued(id);
    }
    this.#workers.closeAgents([]);
    desk.restart();
    this.count('crashes');
  }

  /** Four repositories get half of the issues, and theirs are all urgent. */
  #openIssue() {
    const isUrgent = this.chance(0.5);
    const repoId = isUrgent ? this.#pick([1, 6, 7, 8]) : this.#pick(range(2, REPOS + 1));
    const [trusted, pinned] = [this.chance(0.93), this.chance(0.01)];
    const file = this.chance(0.2) ? `src/part${this.#pick(range(5))}.ts` : null;
    const labels = [this.#pick(LABELS), ...(isUrgent ? ['P0'] : [])];
    const id = this.desk.addItem({
      repoId,
      labels,
      authorTrusted: trusted,
      body: file ? `See ${file}.` : '',
    });
    if (pinned) mark(this.desk.ledger, id, { pinned });
    this.oracle.add({ id, repoId, trusted, file, pinned, state: 'open', tries: 0, failures: 0 });
    this.#arrived += 1;
  }

  #upset(isEventful: boolean) {
    const { desk, oracle } = this;
    const { db, store } = desk.ledger;
    const flips = (isOn: boolean) => (isOn ? this.chance(0.15) : isEventful && this.chance(0.004));
    const pauses: [string | number, (on: boolean) => unknown][] = [
      ['all', (on) => writeFlag(store, 'paused', on ? 'yes' : null)],
      [6, (on) => (on ? db.insert(pausedRepos).values({ repoId: 6 }) : db.delete(pausedRepos)).run()],
      [
        'scanner',
        (on) => (on ? db.insert(pausedRoles).values({ role: 'scanner' }) : db.delete(pausedRoles)).run(),
      ],
    ];
    for (const [what, set] of pauses) {
      if (!flips(oracle.paused.has(what))) continue;
      if (!oracle.paused.delete(what)) oracle.paused.add(what);
      set(oracle.paused.has(what));
    }
    if (flips(oracle.lowBattery)) oracle.lowBattery = !oracle.lowBattery;
    Object.assign(desk.laptop, { onBattery: oracle.lowBattery, batteryPercent: 12 });
    if (isEventful && this.chance(0.006)) {
      const window = {
        backend: this.#pick(['claude', 'codex']),
        name: '5 hours',
        usedPercent: 70,
        resetsAt: desk.time + 4 * HOUR,
      };
      recordWindow(desk.ledger, window);
      oracle.reservedUntil.set(window.backend, window.resetsAt);
    }
  }

  /** The owner merges most pull requests, answers some questions, and now and then accepts or starts an issue. */
  #visit() {
    const { desk, oracle } = this;
    const { ledger } = desk;
    const merged = [...oracle.pulls].filter(() => this.chance(0.8));
    const set = (ids: number[], state: 'merged' | 'closed') =>
      ledger.db.update(items).set({ state }).where(inArray(items.id, ids)).run();
    set(
      merged.map(([id]) => id),
      'merged',
    );
    set(
      merged.flatMap(([, { issue }]) => issue?.id ?? []),
      'closed',
    );
    for (const [id, { issue }] of merged) {
      oracle.pulls.delete(id);
      if (issue) issue.state = 'closed';
    }
    const live = this.#liveRuns.all();
    for (const run of live.filter(({ state }) => state === 'needs-you' && this.chance(0.2))) {
      updateRun(ledger, run.id, { ...QUEUED, authority: 'owner', anyway: true });
      oracle.requeued(run.id);
    }
    const issue = this.#pick([...oracle.issues.values()]);
    if (issue.state !== 'open' || live.some(({ itemId }) => itemId === issue.id)) return;
    const item = itemById(ledger, issue.id);
    ledger.db.delete(acceptances).where(eq(acceptances.itemId, item.id)).run();
    ledger.db
      .insert(acceptances)
      .values({ itemId: item.id, digest: item.digest, title: item.title, body: item.body })
      .run();
    issue.trusted = true;
    issue.tries += 1;
    insertRun(
      ledger,
      {
        repoId: item.repoId,
        role: 'scanner',
        backend: 'claude',
        authority: 'owner',
        paths: issue.file ? [issue.file] : [],
      },
      item,
    );
  }
}
