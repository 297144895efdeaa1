import { setTimeout } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepoSettings } from '../ledger/lookup.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { repos } from '../store/tables/repos.ts';

interface Schedule {
  firstMs: number;
  everyMs: number | undefined;
}

const LONGEST_BACKOFF_MS = 5 * 60_000;
/** Repositories that can be shown from the store take turns after start-up, so that the window comes first. */
const FIRST_READ_MS = 1_000;
const STAGGER_MS = 250;

/** Keeps every configured repository read. The local forge changes only through Skep, so it is read once. */
export function startPolling(ledger: Ledger, remotes: Remotes): () => void {
  const loops = new Map<Remote, AbortController>();

  async function poll(remote: Remote, { firstMs, everyMs }: Schedule, signal: AbortSignal): Promise<void> {
    const sleep = (ms: number): Promise<void> => setTimeout(ms, undefined, { signal }).catch(() => {});
    let failures = 0;
    await sleep(firstMs);
    while (!signal.aborted) {
      try {
        await remote.sync();
        await remote.syncChecks();
        failures = 0;
      } catch (error) {
        // The owner sees it as the repository's problem.
        if (!(error instanceof SkepError) && !signal.aborted)
          ledger.log.error({ err: error }, 'A sync failed');
        failures += 1;
      }
      if (everyMs === undefined) return;
      const backoff = Math.min(everyMs * 2 ** Math.min(failures, 3), LONGEST_BACKOFF_MS);
      await sleep(Math.max(everyMs, backoff));
    }
  }

  function followSettings(): void {
    const wanted = new Map<Remote, Schedule>();
    for (const repo of ledger.db.select().from(repos).where(eq(repos.active, true)).all()) {
      if (!findRepoSettings(ledger, repo)) continue;
      const firstMs = repo.cursor === null ? 0 : FIRST_READ_MS + wanted.size * STAGGER_MS;
      wanted.set(remotes.of(repo), { firstMs, everyMs: ledger.settings.current.forges[repo.forge]?.poll });
    }
    for (const [remote, loop] of loops) {
      if (wanted.has(remote)) continue;
      loop.abort();
      loops.delete(remote);
    }
    for (const [remote, schedule] of wanted) {
      if (loops.has(remote)) continue;
      const loop = new AbortController();
      loops.set(remote, loop);
      void poll(remote, schedule, loop.signal);
    }
  }

  ledger.settings.onChange(followSettings);
  followSettings();
  return () => loops.forEach((loop) => loop.abort());
}
