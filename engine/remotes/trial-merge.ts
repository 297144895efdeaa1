import { tryMerge } from '../git/merge.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { conflictAt } from '../policy/faults.ts';
import { fetchHead } from './inspect-head.ts';
import { readBase } from './read-base.ts';
import type { Remote } from './remote.ts';

/** How long the forge is given to check it after all, which saves fetching it. */
const RECHECK_MS = 5_000;

/** Asks git whether a pull request that the forge calls unmergeable conflicts. May give the time at which to ask again. */
export async function trialMerge(ledger: Ledger, remote: Remote, itemId: number): Promise<number | void> {
  // Gitea puts off checking an idle pull request until it is read by itself. A list does not count.
  await remote.refresh(itemById(ledger, itemId));
  const { item } = ledger.facts.factsOf(itemId);
  const { unmergeableSince: since, pull, number } = item;
  if (since === null || !pull) return;
  const recheckedAt = conflictAt(item)! + RECHECK_MS;
  if (ledger.now() < recheckedAt) return recheckedAt;

  const { headSha, baseRef } = pull;
  await fetchHead(remote, number, headSha);
  const base = await readBase(ledger, remote, baseRef);
  const { tree } = await tryMerge(remote.mirror, base.sha, headSha);
  mark(ledger, itemId, { trialMerge: { since, baseRef, conflicts: tree === null, at: ledger.now() } });
}
