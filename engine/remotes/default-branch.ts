import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { failureOf } from '../forge/failures.ts';
import type { ForgeReader } from '../forge/forge.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById } from '../ledger/lookup.ts';
import { stillFailing } from '../policy/obstacles.ts';
import { repos } from '../store/tables/repos.ts';

/** Reads the checks at the tip of the default branch by its name, which needs no fetch and is free while nothing changes. */
export async function readDefaultBranch(ledger: Ledger, forge: ForgeReader, repoId: number): Promise<void> {
  const { defaultBranch, failing: known } = repoById(ledger, repoId);
  if (defaultBranch === null) return;
  const checks = await forge.checks(defaultBranch).catch((error: unknown) => {
    // There may be no commit yet, or no right to read checks. Neither keeps issues from being read.
    if (['missing', 'rejected', 'unauthorized'].includes(failureOf(error) ?? '')) return [];
    throw error;
  });
  const hasEnded = checks.length > 0 && checks.every(({ state }) => state !== 'pending');
  const failing = stillFailing(hasEnded ? [] : known, checks);
  if (isDeepStrictEqual(failing, known)) return;
  ledger.store.write(() => ledger.db.update(repos).set({ failing }).where(eq(repos.id, repoId)).run());
}
