import { setTimeout } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { ForgeError } from '../forge/forge.ts';
import { inBackground } from '../forge/priority.ts';
import type { Host } from '../host.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepoSettings } from '../ledger/lookup.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { secrets } from '../store/tables/forge-state.ts';
import { standings } from '../store/tables/items.ts';
import { repos, type Repo } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { IN_DOUBT_MS, intervalFor, reposInDoubt, reposInFlight } from './pace.ts';

interface Loop {
  repo: Repo;
  /** A pass is due at this time, whatever the interval says. */
  dueAt: number | null;
  /** The forge's own limit, which nothing hurries. */
  notBefore: number;
  startedAt: number;
  failures: number;
  /** Aborted to have the loop work out its next time again. */
  nap: AbortController;
}

/** What the pace depends on, of the computer's state. */
interface Laptop {
  readonly onBattery: boolean;
  readonly wokeAt: number | null;
  onChange(listener: (change: 'woke' | 'link' | 'means') => void): () => void;
}

/** Repositories that can be shown from the store take turns after start-up, so that the window comes first. */
const FIRST_READ_MS = 1_000;
const STAGGER_MS = 250;
/** Timers overflow past a few weeks, and a clock may be set back. */
const LONGEST_NAP_MS = 60 * 60_000;

/** Keeps every configured repository read. The local forge changes only through Skep, so it is read once. */
export function startPolling(
  ledger: Ledger,
  remotes: Remotes,
  host: Pick<Host, 'sleep'>,
  laptop: Laptop,
): () => void {
  const loops = new Map<Remote, Loop>();
  let inFlight = reposInFlight(ledger);
  let inDoubt = reposInDoubt(ledger);

  function nextPassAt({ repo, dueAt, notBefore, startedAt, failures }: Loop): number {
    const pollMs = ledger.settings.current.forges[repo.forge]?.poll ?? Infinity;
    const { onBattery } = laptop;
    const interval =
      pollMs === Infinity
        ? pollMs
        : inDoubt.has(repo.id) && failures === 0
          ? Math.min(pollMs, IN_DOUBT_MS)
          : intervalFor({ pollMs, inFlight: inFlight.has(repo.id), onBattery, failures });
    return Math.max(notBefore, dueAt ?? Math.min(startedAt, ledger.now()) + interval);
  }

  async function pass(remote: Remote, loop: Loop): Promise<void> {
    Object.assign(loop, { dueAt: null, startedAt: ledger.now() });
    try {
      await remote.sync();
      await remote.syncChecks();
      loop.failures = 0;
      if (inFlight.has(loop.repo.id) || inDoubt.has(loop.repo.id)) noteWorkInFlight();
    } catch (error) {
      // The owner sees it as the repository's problem.
      if (!(error instanceof SkepError) && loops.has(remote))
        ledger.log.error({ err: error }, 'A sync failed');
      const retryAt = error instanceof ForgeError ? error.retryAt : null;
      Object.assign(loop, {
        failures: loop.failures + 1,
        notBefore: retryAt ?? 0,
        dueAt: retryAt ?? loop.dueAt,
      });
    }
  }

  async function poll(remote: Remote, loop: Loop): Promise<void> {
    while (loops.get(remote) === loop) {
      const wait = Math.min(nextPassAt(loop) - ledger.now(), LONGEST_NAP_MS);
      const { signal } = (loop.nap = new AbortController());
      if (wait <= 0) await inBackground(() => pass(remote, loop));
      else await (host.sleep?.(wait, signal) ?? setTimeout(wait, undefined, { signal })).catch(() => {});
    }
  }

  /** Staggered, so that a laptop that wakes does not send everything at once. */
  function hurry(which: Loop[]): void {
    for (const [index, loop] of which.entries()) {
      loop.dueAt = ledger.now() + index * STAGGER_MS;
      loop.nap.abort();
    }
  }

  function noteWorkInFlight(): void {
    const [flying, doubted] = [reposInFlight(ledger), reposInDoubt(ledger)];
    const hurried = flying.difference(inFlight).union(doubted.difference(inDoubt));
    [inFlight, inDoubt] = [flying, doubted];
    for (const { repo, nap } of loops.values()) if (hurried.has(repo.id)) nap.abort();
  }

  function retryFailed(): void {
    hurry([...loops.values()].filter(({ failures }) => failures > 0));
  }

  /** A loop whose own timer ended first after the wake has made its catch-up pass already. */
  function catchUp(): void {
    const { forges } = ledger.settings.current;
    hurry(
      [...loops.values()].filter(({ repo, startedAt }) => repo.forge in forges && startedAt < laptop.wokeAt!),
    );
  }

  function followLink(): void {
    retryFailed();
    for (const { nap } of loops.values()) nap.abort();
  }

  function keepOnly(wanted: Map<Remote, Repo>): void {
    for (const [remote, loop] of loops) {
      if (wanted.has(remote)) continue;
      loops.delete(remote);
      loop.nap.abort();
    }
  }

  function followSettings(): void {
    const active = ledger.db.select().from(repos).where(eq(repos.active, true)).all();
    const wanted = new Map(
      active.filter((repo) => findRepoSettings(ledger, repo)).map((repo) => [remotes.of(repo), repo]),
    );
    keepOnly(wanted);
    retryFailed();
    for (const [index, [remote, repo]] of [...wanted].entries()) {
      if (loops.has(remote)) continue;
      const dueAt = ledger.now() + (repo.cursor === null ? 0 : FIRST_READ_MS + index * STAGGER_MS);
      const loop = { repo, dueAt, notBefore: 0, startedAt: 0, failures: 0, nap: new AbortController() };
      loops.set(remote, loop);
      void poll(remote, loop);
    }
  }

  const endings = [
    ledger.settings.onChange(followSettings),
    ledger.store.watch([secrets], retryFailed),
    ledger.store.watch([runs, standings], noteWorkInFlight),
    laptop.onChange((change) => {
      if (change === 'woke') catchUp();
      if (change === 'link') followLink();
    }),
  ];
  followSettings();
  return () => {
    endings.forEach((end) => end());
    keepOnly(new Map());
  };
}
