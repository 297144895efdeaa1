import type { Diff, FileDiff } from '../contract/diff.ts';
import { compareTrees } from './diff.ts';
import { commitTree } from './merge.ts';
import type { Mirror } from './mirror.ts';

const CONFLICTS = 1;
const GIT_TOO_OLD = 129;
const AUTHOR = { name: 'Skep', email: 'skep@localhost' };

/**
 * What `headSha` changes that `since` did not, without what only came in from the base by a merge or a rebase.
 * A conflict on the way shows as its markers being replaced by the resolution. The result's `baseSha` is `since`.
 */
export async function readDiffSince(
  mirror: Mirror,
  { baseSha, since, headSha }: { baseSha: string; since: string; headSha: string },
): Promise<Diff> {
  const [base, seen, head] = await Promise.all([
    mirror.commit(baseSha),
    mirror.commit(since),
    mirror.commit(headSha),
  ]);
  const [oldStart, start] = await Promise.all([mirror.mergeBase(base, seen), mirror.mergeBase(base, head)]);
  const moved =
    oldStart && start && oldStart !== start ? await transplant(mirror, seen, oldStart, start) : null;
  const files = await compareTrees(mirror, moved?.tree ?? seen, head);

  // Some conflicts leave no markers (a binary file, a deleted one), and their resolution must still show.
  const unlisted = new Set(moved?.conflicts).difference(new Set(files.flatMap(pathsOf)));
  for (const from of [seen, start!]) {
    if (unlisted.size === 0) break;
    files.push(...(await compareTrees(mirror, from, head)).filter(({ path }) => unlisted.delete(path)));
  }
  return { baseSha: since, headSha, files };
}

function pathsOf({ path, from }: FileDiff): string[] {
  return from ? [path, from] : [path];
}

/** The tree that `commit` would have if it had parted from `onto` and not from `from`. Null if git cannot tell. */
async function transplant(
  mirror: Mirror,
  commit: string,
  from: string,
  onto: string,
): Promise<{ tree: string; conflicts: string[] } | null> {
  // Git can be told the merge base only from 2.40 on, so an older start gets a stand-in that descends from it.
  const target = (await mirror.isAncestor(from, onto))
    ? onto
    : await commitTree(mirror, { tree: `${onto}^{tree}`, parents: [from], message: 'Base', author: AUTHOR });
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', commit, target];
  const { code, stdout } = await mirror.read(args, { expect: [CONFLICTS, GIT_TOO_OLD] });
  if (code === GIT_TOO_OLD) return null;
  const [tree = '', ...conflicts] = stdout.split('\0').filter(Boolean);
  return { tree, conflicts };
}
