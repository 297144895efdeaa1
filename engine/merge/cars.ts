import { and, eq, inArray } from 'drizzle-orm';
import type { Authority } from '../contract/intents.ts';
import type { Todo } from '../contract/stages.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem } from '../ledger/lookup.ts';
import { clearanceOf } from '../policy/clearance.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { priorityOf } from '../policy/lanes.ts';
import type { PinnedPull } from '../remotes/find-pull.ts';
import { intents } from '../store/tables/intents.ts';
import { closings, items, standings } from '../store/tables/items.ts';
import { heads } from '../store/tables/merging.ts';

/** A branch of a repository, which has one train. */
export interface Line {
  repoId: number;
  branch: string;
}

/** A pull request that Skep may merge once it has passed on top of its base. */
export interface Car extends PinnedPull {
  by: Authority;
}

export const TRAIN_TODOS: Todo[] = ['merge', 'watch-base'];

function rankOf({ issue, item }: ItemFacts): number {
  return Math.min(priorityOf(item), priorityOf(issue ?? item));
}

/** In the order in which they merge: pins, priority, then the oldest. */
export function pullsOn({ db, facts }: Ledger, { repoId, branch }: Line, todos: Todo[]): ItemFacts[] {
  return db
    .select({ id: standings.id })
    .from(standings)
    .where(and(inArray(standings.todo, todos), eq(standings.repoId, repoId)))
    .all()
    .map(({ id }) => facts.factsOf(id))
    .filter(({ item }) => item.pull?.baseRef === branch)
    .sort((a, b) => rankOf(a) - rankOf(b) || a.item.number - b.item.number);
}

export function carsOn(ledger: Ledger, line: Line): Car[] {
  return pullsOn(ledger, line, ['merge']).flatMap((facts) => {
    const clearance = clearanceOf(facts, ledger.now());
    return clearance.is === 'cleared' ? { facts, pull: facts.item as Car['pull'], by: clearance.by } : [];
  });
}

/** A merge whose reply was lost may still move the base. */
export function isMergeUnderWay({ db }: Ledger, { repoId, branch }: Line): boolean {
  const open = db
    .select({ write: intents.write })
    .from(intents)
    .where(and(inArray(intents.state, ['pending', 'waiting']), eq(intents.repoId, repoId)))
    .all();
  return open.some(({ write }) => write.kind === 'merge' && write.baseRef === branch);
}

export function issuesClosedBy({ db }: Ledger, { pull }: PinnedPull): number[] {
  return db
    .select()
    .from(closings)
    .where(eq(closings.itemId, pull.id))
    .all()
    .map(({ issueNumber }) => issueNumber);
}

/**
 * Another pull request that has been merged for an issue that this one is for. A forge may close the issue late or
 * never, so an open one counts too, unless this commit or its approval came after that merge.
 */
export function mergedTwin(
  ledger: Ledger,
  { repoId }: Line,
  car: Car,
): { pull: number; issue: number } | undefined {
  const { approvedAt, originAt } = car.pull.head;
  return ledger.db
    .select({ pull: items.number, issue: closings.issueNumber, mergedAt: heads.mergedAt })
    .from(closings)
    .innerJoin(items, and(eq(items.id, closings.itemId), eq(items.state, 'merged')))
    .leftJoin(heads, eq(heads.itemId, items.id))
    .where(and(eq(closings.repoId, repoId), inArray(closings.issueNumber, issuesClosedBy(ledger, car))))
    .all()
    .find(
      ({ issue, mergedAt }) =>
        findItem(ledger, repoId, issue)?.state !== 'open' || (mergedAt ?? 0) > (approvedAt ?? originAt),
    );
}
