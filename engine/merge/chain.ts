import type { HeldBack } from '../contract/review.ts';
import { commitTree, tryMerge } from '../git/merge.ts';
import type { Mirror } from '../git/mirror.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { FALLBACK_IDENTITY } from '../workspaces/identity.ts';
import { issuesClosedBy, mergedTwin, type Car, type Line } from './cars.ts';

export interface Commit {
  sha: string;
  tree: string;
}

/** The base as it will be once this car, and all before it, are merged. */
export interface Link extends Commit {
  car: Car;
}

/**
 * Merges cars onto the base in the mirror, in order. One that does not fit behind the others waits for a later
 * batch. Only the first is ever blamed, since those before a later one may yet fail.
 */
export async function buildChain(
  ledger: Ledger,
  mirror: Mirror,
  line: Line,
  { base, cars, most }: { base: Commit; cars: Car[]; most: number },
): Promise<Link[] | { car: Car; heldBack: Omit<HeldBack, 'onto'> }> {
  const links: Link[] = [];
  const issues = new Set<number>();
  for (const car of cars) {
    if (links.length === most) break;
    const { head, number } = car.pull;
    const onto = links.at(-1) ?? base;
    const [twin, closes, merged] = [
      mergedTwin(ledger, line, car),
      issuesClosedBy(ledger, car),
      await tryMerge(mirror, onto.sha, head.sha),
    ];
    const heldBack: Omit<HeldBack, 'onto'> | null = twin
      ? { cause: 'duplicate', why: `#${twin.pull} has been merged for #${twin.issue} already.` }
      : merged.tree === null
        ? { cause: 'conflict', why: `It has ${merged.obstacle}.` }
        : merged.tree === onto.tree
          ? { cause: 'duplicate', why: `${line.branch} has all that it changes already.` }
          : null;
    if (heldBack && links.length === 0) return { car, heldBack };
    if (heldBack || closes.some((issue) => issues.has(issue))) continue;
    closes.forEach((issue) => issues.add(issue));
    const commit = {
      tree: merged.tree!,
      parents: [onto.sha, head.sha],
      message: `Merge #${number}\n`,
      author: FALLBACK_IDENTITY,
    };
    links.push({ car, tree: commit.tree, sha: await commitTree(mirror, commit) });
  }
  return links;
}
