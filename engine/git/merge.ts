import { SkepError } from '../contract/errors.ts';
import type { Mirror } from './mirror.ts';
import type { Identity } from './runner.ts';

export type MergeTrial = { tree: string } | { tree: null; obstacle: string };

const USAGE_ERROR = 129;
const NAMES_SHOWN = 5;

export function someNames(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Merges two commits with no checkout. Gives the merged tree, or what is in the way, such as "conflicts in a.js". */
export async function tryMerge(mirror: Mirror, base: string, head: string): Promise<MergeTrial> {
  if (!(await mirror.mergeBase(base, head))) return { tree: null, obstacle: 'no history in common' };
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', base, head];
  const { code, stdout } = await mirror.read(args, { expect: [1, USAGE_ERROR] });
  if (code === USAGE_ERROR) {
    throw new SkepError(
      'unavailable',
      'Merging branches that have both moved needs git 2.38 or newer. Update it from https://git-scm.com/downloads.',
    );
  }
  const [tree = '', ...conflicts] = stdout.split('\0').filter(Boolean);
  return code === 0 ? { tree } : { tree: null, obstacle: `conflicts in ${someNames(conflicts)}` };
}

export async function commitTree(
  mirror: Mirror,
  commit: { tree: string; parents: string[]; message: string; author: Identity },
): Promise<string> {
  const parents = commit.parents.flatMap((parent) => ['-p', parent]);
  const { stdout } = await mirror.read(['commit-tree', ...parents, commit.tree], {
    input: commit.message.replaceAll('\0', ''),
    config: { 'user.name': commit.author.name, 'user.email': commit.author.email },
  });
  return stdout.trim();
}
