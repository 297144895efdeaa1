import { and, eq, inArray } from 'drizzle-orm';
import { findBase, updateBase } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { stillFailing } from '../policy/obstacles.ts';
import { items } from '../store/tables/items.ts';
import { heads, type Base } from '../store/tables/merging.ts';
import type { Remote } from './remote.ts';

/** Commits that have left the base are now part of each pull request that holds them. */
function readAllAgain({ db }: Ledger, repoId: number, branch: string): void {
  const open = db
    .select({ id: items.id })
    .from(items)
    .where(and(eq(items.repoId, repoId), eq(items.state, 'open'), eq(items.kind, 'pr')));
  db.update(heads)
    .set({ readWith: '' })
    .where(and(inArray(heads.itemId, open), eq(heads.baseRef, branch)))
    .run();
}

/** Brings a branch that pull requests merge into, and its checks, into the store. */
export function readBase(ledger: Ledger, remote: Remote, branch: string): Promise<Base> {
  const { forge, mirror, repoId } = remote;
  // Otherwise a slow read could put an older tip back, which the gate would then take for the present one.
  return remote.baseReads(async () => {
    const sha = await forge.fetchBranch(branch);
    const known = findBase(ledger, repoId, branch);
    const hasMoved = known?.sha !== sha;
    const [tree, checks, follows] = await Promise.all([
      hasMoved ? mirror.treeOf(sha) : known.tree,
      forge.checks(sha),
      !known || !hasMoved || mirror.isAncestor(known.sha, sha).catch(() => false),
    ]);
    const failing = stillFailing(known?.failing ?? [], checks);
    ledger.store.write(() => {
      if (!follows) readAllAgain(ledger, repoId, branch);
      updateBase(ledger, repoId, branch, { sha, tree, checks, failing });
    });
    return findBase(ledger, repoId, branch)!;
  });
}
