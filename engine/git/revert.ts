import { SkepError } from '../contract/errors.ts';
import { commitTree, tryMerge } from './merge.ts';
import type { Mirror } from './mirror.ts';
import type { Identity } from './runner.ts';

export interface MergedPull {
  number: number;
  headSha: string;
  /** The tree of the base on which it was tested, and so merged. */
  onto: string | null;
  /** The commit from which Skep's own run made it. */
  startSha: string | null;
}

interface Commit {
  sha: string;
  tree: string;
  parents: string[];
}

/** The base's files just before a merge and just after it. */
interface Step {
  from: string;
  to: string;
}

/** Oldest first. */
async function commitsIn(mirror: Mirror, ...range: string[]): Promise<Commit[]> {
  const { stdout } = await mirror.read([
    'log',
    '--reverse',
    '--topo-order',
    '--format=%H %T %P',
    ...range,
    '--',
  ]);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [sha = '', tree = '', ...parents] = line.trim().split(' ');
      return { sha, tree, parents };
    });
}

/** A fast-forward leaves no mark of where the base was, so only Skep's records can tell. */
async function fastForwardOf(mirror: Mirror, before: Commit, pull: MergedPull): Promise<Step | null> {
  const { headSha, onto, startSha } = pull;
  const to = await mirror.treeOf(headSha);
  const earlier = [before, ...(await commitsIn(mirror, `${before.sha}..${headSha}`))];
  if (earlier.some(({ tree }) => tree === onto)) return { from: onto!, to };
  if (!startSha || (await commitsIn(mirror, '--merges', `${startSha}..${headSha}`)).length > 0) return null;
  return { from: await mirror.treeOf(startSha), to };
}

/** A squash or a rebase makes new commits, which are known by the files that they led to. */
async function rewriteOf(
  mirror: Mirror,
  line: Commit[],
  { headSha, onto }: MergedPull,
): Promise<Step | null> {
  const likeliestFirst = line.toSorted((a, b) => Number(b.tree === onto) - Number(a.tree === onto));
  for (const start of likeliestFirst) {
    const { tree: to } = await tryMerge(mirror, start.sha, headSha);
    const isReached = line.slice(line.indexOf(start) + 1).some(({ tree }) => tree === to);
    if (to && to !== start.tree && isReached) return { from: start.tree, to };
  }
  return null;
}

/** `line` is the base's own commits, from the one before the first merge. */
async function stepOf(mirror: Mirror, line: Commit[], pull: MergedPull): Promise<Step | null> {
  const merge = line.find(({ parents }) => parents.slice(1).includes(pull.headSha));
  if (merge) return { from: await mirror.treeOf(merge.parents[0]!), to: merge.tree };
  return (await mirror.isAncestor(pull.headSha, line.at(-1)!.sha))
    ? fastForwardOf(mirror, line[0]!, pull)
    : rewriteOf(mirror, line, pull);
}

/**
 * Makes one commit on `tip` for each pull request, the latest first, that undoes what its merge changed and nothing
 * else. Returns the last of them.
 */
export async function revertPulls(
  mirror: Mirror,
  { before, tip, pulls, author }: { before: string; tip: string; pulls: MergedPull[]; author: Identity },
): Promise<string> {
  const line = [
    ...(await commitsIn(mirror, '--max-count=1', before)),
    ...(await commitsIn(mirror, '--first-parent', `${before}..${tip}`)),
  ];
  const commit = (tree: string, parents: string[], message: string = 'Scratch'): Promise<string> =>
    commitTree(mirror, { tree, parents, message: `${message}\n`, author });
  let head = tip;
  for (const pull of pulls.toReversed()) {
    const refusal = (why: string): SkepError =>
      new SkepError(
        'refused',
        `#${pull.number} cannot be undone by Skep: ${why}. Revert it by hand, or mend the base.`,
      );
    const step = await stepOf(mirror, line, pull);
    if (!step) throw refusal("its commits cannot be told from other people's");
    const present = await mirror.treeOf(head);
    // Before git 2.40 a merge cannot be given its base, so both sides are made to descend from it.
    const root = await commit(step.to, []);
    const undone = await tryMerge(mirror, await commit(present, [root]), await commit(step.from, [root]));
    if (undone.tree === null) throw refusal(`later changes bring ${undone.obstacle}`);
    if (undone.tree !== present)
      head = await commit(undone.tree, [head], `Revert pull request #${pull.number}`);
  }
  if (head === tip)
    throw new SkepError('refused', 'What those pull requests changed has been undone already.');
  return head;
}
