import { eq } from 'drizzle-orm';
import { messageOf } from '../contract/errors.ts';
import type { CoverageReading } from '../contract/overview.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepo } from '../ledger/lookup.ts';
import { coverage } from '../store/tables/overview.ts';
import { readBadge } from './badge.ts';

const HOUR_MS = 3_600_000;

interface Badge {
  repoId: number;
  repo: string;
  url: string;
  /** Only what was read from this same address. */
  last: typeof coverage.$inferSelect | undefined;
}

function badges(ledger: Ledger): Badge[] {
  return ledger.settings.current.repos.flatMap(({ name, coverage_badge: url }) => {
    const repo = url && findRepo(ledger, name);
    if (!url || !repo) return [];
    const last = ledger.db.select().from(coverage).where(eq(coverage.repoId, repo.id)).get();
    return [{ repoId: repo.id, repo: repo.name, url, last: last?.url === url ? last : undefined }];
  });
}

export function coverageOf(ledger: Ledger, repoIds: number[]): CoverageReading[] {
  return badges(ledger)
    .filter(({ repoId }) => repoIds.includes(repoId))
    .map(({ repo, last }) => ({
      repo,
      percent: last?.percent ?? null,
      readAt: last?.readAt ?? null,
      problem: last?.problem ?? null,
    }));
}

/** Reads the badges that are due, and returns when the next one is; Infinity if none is set. */
export async function readDueBadges(ledger: Ledger, signal: AbortSignal): Promise<number> {
  const dueAt = ({ last }: Badge): number => (last ? last.triedAt + HOUR_MS : 0);
  const due = badges(ledger).filter((badge) => dueAt(badge) <= ledger.now());
  await Promise.all(
    due.map(async ({ repoId, url, last }) => {
      const outcome = await readBadge(url, signal).then(
        (percent) => ({ percent, readAt: ledger.now(), problem: null }),
        (error: unknown) => ({
          percent: last?.percent ?? null,
          readAt: last?.readAt ?? null,
          problem: messageOf(error),
        }),
      );
      if (signal.aborted) return;
      const row = { repoId, url, triedAt: ledger.now(), ...outcome };
      ledger.store.write(() =>
        ledger.db
          .insert(coverage)
          .values(row)
          .onConflictDoUpdate({ target: coverage.repoId, set: row })
          .run(),
      );
    }),
  );
  return signal.aborted ? Infinity : Math.min(...badges(ledger).map(dueAt));
}

export function startCoverage(ledger: Ledger): () => void {
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let round = Promise.resolve();
  function read(): void {
    round = round
      .then(async () => {
        if (stopping.signal.aborted) return;
        const next = await readDueBadges(ledger, stopping.signal);
        clearTimeout(timer);
        if (next < Infinity) timer = setTimeout(read, Math.min(HOUR_MS, Math.max(0, next - ledger.now())));
      })
      .catch((error: unknown) => ledger.log.error({ err: error }, 'Coverage could not be read'));
  }
  const stopFollowing = ledger.settings.onChange(read);
  read();
  return () => {
    stopping.abort();
    stopFollowing();
    clearTimeout(timer);
  };
}
