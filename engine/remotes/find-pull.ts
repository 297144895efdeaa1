import { SkepError } from '../contract/errors.ts';
import type { PullFacts } from '../contract/items.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, runById } from '../ledger/lookup.ts';
import type { Entry, HeadFacts, ItemFacts } from '../policy/facts.ts';
import { itemNamed } from './find-item.ts';
import { inspectHead } from './inspect-head.ts';
import type { Remote } from './remote.ts';
import type { Remotes } from './remotes.ts';

export interface PinnedPull {
  facts: ItemFacts;
  pull: Entry & { pull: PullFacts; head: HeadFacts };
}

/** An issue stands for Skep's pull request for it, as on its row. */
export async function pullNamed(
  ledger: Ledger,
  remotes: Remotes,
  ref: string,
): Promise<{ id: number; remote: Remote }> {
  const { item, remote } = await itemNamed(ledger, remotes, ref);
  const { pull } = ledger.facts.factsOf(item.id);
  if (!pull) throw new SkepError('refused', `#${item.number} has no open pull request by Skep.`);
  return { id: pull.id, remote };
}

/** The owner's word is about the commit that they saw. Call it in the same turn as what it guards. */
export function pinnedPull(ledger: Ledger, id: number, headSha: string): PinnedPull {
  const facts = ledger.facts.factsOf(id);
  const pull = facts.pull!;
  if (pull.state !== 'open') throw new SkepError('refused', `#${pull.number} is ${pull.state}.`);
  if (pull.head?.sha !== headSha)
    throw new SkepError('refused', `#${pull.number} has new commits since you saw it. Look at it again.`);
  return { facts, pull: pull as PinnedPull['pull'] };
}

/** As `pinnedPull`, for a yes: that is also about the branch which they saw it aimed at. */
export function pinnedChange(ledger: Ledger, id: number, headSha: string, baseRef?: string): PinnedPull {
  const { number, pull, runId } = itemById(ledger, id);
  // Never the stored target, which may have been changed since the owner looked.
  const expected =
    baseRef ?? (runId ? runById(ledger, runId).baseBranch : ledger.facts.factsOf(id).defaultBranch);
  if (pull && pull.baseRef !== expected)
    throw new SkepError('refused', `#${number} targets ${pull.baseRef}, not ${expected}. Look at it again.`);
  return pinnedPull(ledger, id, headSha);
}

/** Once the sentinel has read it. */
export async function inspectedPull(
  ledger: Ledger,
  remotes: Remotes,
  ref: string,
): Promise<{ id: number; remote: Remote }> {
  const found = await pullNamed(ledger, remotes, ref);
  await inspectHead(ledger, found.remote, found.id);
  return found;
}
