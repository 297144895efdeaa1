import type { Mirror } from './mirror.ts';

/** The list is stored, and matched again each time that the gate is asked. */
const MOST_PATHS = 5000;
const MOST_BYTES = 4 * 1024 * 1024;
const LIST_CHANGES = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules=none'];

/**
 * Every path that a push changes, even one that a later commit of it changes back. Null if there are too many to
 * list, and then it may be any.
 */
export async function pushedPaths(
  mirror: Mirror,
  { baseSha, pushedSha, headSha }: { baseSha: string; pushedSha: string | null; headSha: string },
): Promise<string[] | null> {
  async function changed(args: string[], input?: string): Promise<Set<string> | null> {
    const { stdout, truncated } = await mirror.read([...LIST_CHANGES, ...args], {
      maxBytes: MOST_BYTES,
      input,
    });
    return truncated ? null : new Set(stdout.split('\0').filter(Boolean));
  }
  const commits = await mirror.read(['rev-list', headSha, `^${baseSha}`, `^${pushedSha ?? baseSha}`]);
  const byCommit = await changed(['--stdin', '--root', '-c', '--no-commit-id'], commits.stdout);
  // A merge can bring back an old version of a file, which no one commit shows.
  const sinceFork = await changed([(await mirror.mergeBase(baseSha, headSha)) ?? baseSha, headSha]);
  const sincePush = pushedSha ? await changed([pushedSha, headSha]) : sinceFork;
  if (commits.truncated || !byCommit || !sinceFork || !sincePush) return null;
  const paths = new Set([...byCommit, ...[...sinceFork].filter((path) => sincePush.has(path))]);
  return paths.size > MOST_PATHS ? null : [...paths];
}
