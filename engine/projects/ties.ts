import { and, eq, inArray, type SQL } from 'drizzle-orm';
import type { ItemState } from '../contract/items.ts';
import type { ItemTies, Tie } from '../contract/projects.ts';
import { itemRef } from '../contract/references.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItemByRef, repoById } from '../ledger/lookup.ts';
import { items, links } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { dependencyOrder } from './dependency-order.ts';

export interface Link extends Tie {
  from: number;
  /** The item that it points to, if that is stored. */
  to: number | null;
}

/** Links in their declared order, each with what is known of its target. */
export function linksWhere({ db }: Ledger, kind: 'child' | 'blocked-by', where?: SQL): Link[] {
  const { itemId, repo, number, open } = links;
  return db
    .select({
      from: itemId,
      repo,
      number,
      open,
      name: repos.name,
      to: items.id,
      title: items.title,
      state: items.state,
    })
    .from(links)
    .leftJoin(repos, and(eq(repos.key, repo), eq(repos.active, true)))
    .leftJoin(items, and(eq(items.repoId, repos.id), eq(items.number, number)))
    .where(and(eq(links.kind, kind), where))
    .orderBy(itemId, links.position)
    .all()
    .map((row) => {
      const told: ItemState | null = row.open === null ? null : row.open ? 'open' : 'closed';
      const { from, to, title } = row;
      return { from, to, title, ref: itemRef(row.name ?? row.repo, row.number), state: row.state ?? told };
    });
}

/** What each of these children waits for, by its id. */
export function waitsOf(ledger: Ledger, children: Link[]): Map<number, Link[]> {
  const open = children.flatMap(({ to, state }) => (to !== null && state === 'open' ? [to] : []));
  return Map.groupBy(linksWhere(ledger, 'blocked-by', inArray(links.itemId, open)), ({ from }) => from);
}

export function orderChildren(
  children: Link[],
  waits: Map<number, Link[]>,
): { order: Link[]; cycle: boolean } {
  const byRef = new Map(children.map((child) => [child.ref, child]));
  return dependencyOrder(children, ({ to }) =>
    (waits.get(to ?? 0) ?? []).flatMap(({ ref }) => byRef.get(ref) ?? []),
  );
}

/** The epics, open or closed, that list this item. */
export function epicsOf({ db }: Ledger, { repo, number }: { repo: string; number: number }): Tie[] {
  return db
    .select({ repo: repos.name, number: items.number, title: items.title, state: items.state })
    .from(links)
    .innerJoin(items, eq(items.id, links.itemId))
    .innerJoin(repos, and(eq(repos.id, items.repoId), eq(repos.active, true)))
    .where(and(eq(links.kind, 'child'), eq(links.repo, repo.toLowerCase()), eq(links.number, number)))
    .all()
    .map((epic) => ({ ref: itemRef(epic.repo, epic.number), title: epic.title, state: epic.state }));
}

export function tiesOf(ledger: Ledger, ref: string): ItemTies {
  const item = findItemByRef(ledger, ref);
  if (!item) return { waitsFor: [], children: [], cycle: false, partOf: [] };
  const asTie = ({ ref, title, state }: Link): Tie => ({ ref, title, state });
  const own = eq(links.itemId, item.id);
  const children = linksWhere(ledger, 'child', own);
  const { order, cycle } = orderChildren(children, waitsOf(ledger, children));
  return {
    waitsFor: linksWhere(ledger, 'blocked-by', own).map(asTie),
    children: order.map(asTie),
    cycle,
    partOf: epicsOf(ledger, { repo: repoById(ledger, item.repoId).key, number: item.number }),
  };
}
