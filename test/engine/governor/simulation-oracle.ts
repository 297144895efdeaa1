import { DAY, HOUR, MINUTE } from './simulation-desk.ts';

// The oracle keeps its own books and its own copy of the rules. It imports nothing of the product.

/** Levels 1 to 6: Advise, Comment, Issues, Held pull requests, Pull requests, Merge. */
export const RIGHTS: Record<string, string> = {
  brainstorm: 'AAAAAA',
  guide: 'AAAIHP',
  supervisor: '-AAAAA',
  scanner: '-AAIHM',
  quality: '-AHHHP',
  'ci-maintainer': '--AHHP',
  reviewer: '--CCCC',
  'sec-check': '---HHP',
  architect: '----HP',
  strategist: '----HP',
  adjudicator: '----HP',
  dedupe: '----II',
  telemetry: '----HP',
  operations: '----HP',
  outreach: '-----P',
};

export const RULES = {
  agents: 4,
  openPulls: 4,
  ownIssues: 3,
  dayTokens: 18_000_000,
  firstRepoDollars: 8,
  runTokens: 600_000,
  runMs: 2 * HOUR,
  quietHour: 13,
};

export interface Row {
  id: string;
  repoId: number;
  itemId: number | null;
  role: string;
  backend: string;
  authority: string;
  outcome: string;
  state: string;
  step: string;
  parked: number;
}

export interface Issue {
  id: number;
  repoId: number;
  trusted: boolean;
  file: string | null;
  pinned: boolean;
  state: 'open' | 'in-pull' | 'closed' | 'given-up';
  tries: number;
  failures: number;
}

export class Violation extends Error {}

function demand(holds: boolean, rule: string, about: unknown = '') {
  if (!holds) throw new Violation(`${rule} ${JSON.stringify(about)}`);
}

export class Oracle {
  now = 0;
  level = 5;
  wokeAt = -Infinity;
  lowBattery = false;
  readonly pinnedLevels = new Map<number, number>();
  /** `all`, a repository's id or a role. */
  readonly paused = new Set<string | number>();
  readonly limitedUntil = new Map<string, number>();
  readonly reservedUntil = new Map<string, number>();
  readonly issues = new Map<number, Issue>();
  readonly pulls = new Map<number, { repoId: number; issue: Issue | undefined }>();
  readonly openAgents = new Set<string>();
  readonly surveyed = new Set<string>();
  readonly #untried = new Set<Issue>();
  readonly #used = new Map<string, number>();
  readonly #passedOver = new Map<number, number>();
  readonly #failedAt = new Map<number, number>();
  readonly #lately = { filed: [] as number[], accepted: [] as number[] };
  #before = new Map<string, Row>();

  add(issue: Issue) {
    this.issues.set(issue.id, issue);
    if (!issue.file) this.#untried.add(issue);
  }

  #levelOf(repoId: number) {
    return this.pinnedLevels.get(repoId) ?? this.level;
  }

  #may({ role, repoId }: Row, letters: string) {
    return letters.includes(RIGHTS[role]![this.#levelOf(repoId) - 1]!);
  }

  #total(key: string, more = 0) {
    if (more) this.#used.set(key, (this.#used.get(key) ?? 0) + more);
    return this.#used.get(key) ?? 0;
  }

  hasBudget(repoId: number) {
    const day = Math.floor(this.now / DAY);
    return (
      this.#total(`tokens ${day}`) < RULES.dayTokens &&
      (repoId !== 1 || this.#total(`dollars ${day} 1`) < RULES.firstRepoDollars)
    );
  }

  spend({ id, repoId }: Row, tokens: number, dollars: number, ms: number) {
    const day = Math.floor(this.now / DAY);
    this.#total(`tokens ${day}`, tokens);
    this.#total(`dollars ${day} ${repoId}`, dollars);
    this.#total(`tokens ${id}`, tokens);
    this.#total(`ms ${id}`, ms);
  }

  failed({ repoId, itemId }: Row, final: boolean) {
    this.#failedAt.set(repoId, this.now);
    const issue = this.issues.get(itemId!);
    if (issue && (++issue.failures === 3 || final)) issue.state = 'given-up';
  }

  /** The gate let this through. */
  wrote(run: Row, kind: 'open-pull' | 'open-issue') {
    if (kind === 'open-pull') demand(!this.paused.has('all') && !this.paused.has(run.repoId), 'pause', run);
    if (run.authority === 'owner') return;
    demand(this.#may(run, kind === 'open-pull' ? 'HPM' : 'IHPM'), 'right', run);
    if (kind === 'open-issue') this.#countOwnIssue('filed');
  }

  selfAccepted(issue: Issue) {
    demand(this.#levelOf(issue.repoId) === 6, 'right', issue);
    this.#countOwnIssue('accepted');
    issue.trusted = true;
  }

  #countOwnIssue(what: 'filed' | 'accepted') {
    this.#lately[what].push(this.now);
    demand(
      this.#lately[what].filter((at) => at > this.now - DAY).length <= RULES.ownIssues,
      'own issues',
      what,
    );
  }

  #isUnattendedTime() {
    return !this.lowBattery && new Date(this.now).getHours() !== RULES.quietHour;
  }

  #isFree(backend: string, unasked: boolean) {
    return (
      this.now >=
      Math.max(this.limitedUntil.get(backend) ?? 0, (unasked && this.reservedUntil.get(backend)) || 0)
    );
  }

  #pullsOf(repoId: number, live: Row[]) {
    const coming = live.filter((run) => run.repoId === repoId && run.outcome === 'change');
    return [...this.pulls.values()].filter((pull) => pull.repoId === repoId).length + coming.length;
  }

  /** Looks at the live runs whenever the governor has come to rest. */
  inspect(live: Row[]) {
    const working = live.filter(({ state, step }) => state === 'working' && step !== 'open');
    const waiting = live.filter(
      (run) => run.state === 'needs-you' && this.openAgents.has(run.id) && !run.parked,
    );
    const slots = working.length + waiting.length;
    demand(slots <= RULES.agents, 'agent cap', slots);
    const claimed = live.flatMap(({ itemId }) => itemId ?? []);
    demand(new Set(claimed).size === claimed.length, 'twice', claimed);
    const claims = live.filter((run) => !this.#before.has(run.id) && run.authority === 'level');
    for (const run of working) this.#inspectWorking(run, slots);
    for (const run of claims) this.#inspectClaim(run, live);
    for (const { itemId } of live) {
      const issue = this.issues.get(itemId!);
      if (issue) this.#untried.delete(issue);
    }
    this.#inspectHunger(live, claims, slots);
    this.#before = new Map(live.map((run) => [run.id, run]));
  }

  /** Between two inspections the world may put a run back in the queue. */
  requeued(id: string) {
    this.#before.set(id, { ...this.#before.get(id)!, state: 'queued' });
  }

  #inspectWorking(run: Row, slots: number) {
    const unasked = run.authority === 'level';
    demand(!unasked || this.#may(run, run.outcome === 'change' ? 'HPM' : 'ACIHPM'), 'right', run);
    demand(!['all', run.repoId, run.role].some((what) => this.paused.has(what)), 'pause', run);
    demand(this.hasBudget(run.repoId), 'budget', run);
    demand(
      this.#total(`tokens ${run.id}`) < RULES.runTokens && this.#total(`ms ${run.id}`) < RULES.runMs,
      'run budget',
      run,
    );
    demand(!unasked || this.now >= (this.reservedUntil.get(run.backend) ?? 0), "owner's share", run);
    if ((this.#before.get(run.id)?.state ?? 'queued') !== 'queued') return;
    demand(this.now >= this.wokeAt + MINUTE, 'short wake', run);
    demand(this.#isFree(run.backend, unasked), 'usage limit', run);
    demand(!unasked || this.#isUnattendedTime(), 'quiet hours or battery', run);
    demand(run.itemId !== null || this.#before.has(run.id) || slots < RULES.agents, 'last slot', run);
  }

  #inspectClaim(run: Row, live: Row[]) {
    demand(run.outcome !== 'change' || this.#pullsOf(run.repoId, live) <= RULES.openPulls, 'pull cap', run);
    const issue = this.issues.get(run.itemId!);
    if (!issue) return void this.surveyed.add(`${run.repoId} ${run.role}`);
    demand(issue.trusted, 'trust', issue);
    demand(issue.state === 'open', 'twice', issue);
    issue.tries += 1;
    const others = [
      ...live.filter(({ id }) => id !== run.id).map(({ itemId }) => this.issues.get(itemId!)),
      ...[...this.pulls.values()].map((pull) => pull.issue),
    ];
    demand(
      !issue.file || !others.some((other) => other?.repoId === issue.repoId && other.file === issue.file),
      'lease',
      issue,
    );
  }

  /** No slot stands empty while an issue could start, and no repository is passed over for much more than a day. */
  #inspectHunger(live: Row[], claims: Row[], slots: number) {
    for (const { repoId } of claims) this.#passedOver.delete(repoId);
    const mayStart =
      this.now >= this.wokeAt + MINUTE &&
      this.#isUnattendedTime() &&
      ['claude', 'codex'].some((backend) => this.#isFree(backend, true));
    if (!mayStart || [...this.paused].some((what) => typeof what === 'string')) return;
    const wanting = new Set<number>();
    for (const { trusted, repoId } of this.#untried) if (trusted) wanting.add(repoId);
    for (const repoId of wanting) {
      const isReady =
        this.#levelOf(repoId) >= 5 &&
        !this.paused.has(repoId) &&
        this.hasBudget(repoId) &&
        this.now >= (this.#failedAt.get(repoId) ?? 0) + HOUR &&
        this.#pullsOf(repoId, live) < RULES.openPulls;
      if (!isReady) continue;
      demand(slots === RULES.agents, 'idle slot', repoId);
      if (claims.length > 0) this.#passedOver.set(repoId, (this.#passedOver.get(repoId) ?? 0) + 1);
      // A day has 64 waking quarters of an hour, and the 19 others may be owed a turn too.
      demand((this.#passedOver.get(repoId) ?? 0) <= 64 + 19, 'starved', repoId);
    }
  }

  inspectEnd() {
    const left = [...this.issues.values()].filter(
      ({ trusted, tries, state }) => trusted && tries === 0 && state === 'open',
    );
    demand(left.length === 0, 'starved', { count: left.length, first: left[0] });
  }
}
