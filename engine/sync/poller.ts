import { setTimeout } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepoSettings } from '../ledger/lookup.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { repos } from '../store/tables/repos.ts';

const LONGEST_BACKOFF_MS = 5 * 60_000;

/** Keeps every configured repository read. The local forge changes only through Skep, so it is read once. */
export function startPolling(ledger: Ledger, remotes: Remotes): () => void {
  const loops = new Map<Remote, AbortController>();

  async function poll(remote: Remote, everyMs: number | undefined, signal: AbortSignal): Promise<void> {
    let failures = 0;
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
      await setTimeout(Math.max(everyMs, backoff), undefined, { signal }).catch(() => {});
    }
  }

  function followSettings(): void {
    const wanted = new Map<Remote, number | undefined>();
    for (const repo of ledger.db.select().from(repos).where(eq(repos.active, true)).all()) {
      if (findRepoSettings(ledger, repo))
        wanted.set(remotes.of(repo), ledger.settings.current.forges[repo.forge]?.poll);
    }
    for (const [remote, loop] of loops) {
      if (wanted.has(remote)) continue;
      loop.abort();
      loops.delete(remote);
    }
    for (const [remote, everyMs] of wanted) {
      if (loops.has(remote)) continue;
      const loop = new AbortController();
      loops.set(remote, loop);
      void poll(remote, everyMs, loop.signal);
    }
  }

  ledger.settings.onChange(followSettings);
  followSettings();
  return () => loops.forEach((loop) => loop.abort());
}
