import { and, eq, sql } from 'drizzle-orm';
import { itemRef } from '../contract/references.ts';
import type { ItemFacts } from '../policy/facts.ts';
import type { Store } from '../store/store.ts';
import { items, links } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';

export interface LinkReader {
  linksOf: (issue: {
    id: number;
    number: number;
    repo: string;
  }) => Pick<ItemFacts, 'blockers' | 'cycle' | 'children'>;
  /** The items that depend on this one or contain it, however indirectly, since a cycle may run through any of them. */
  linkedFrom: (itemId: number) => number[];
}

interface Target {
  id: number | null;
  kind: 'blocked-by' | 'child';
  repo: string;
  number: number;
  /** Null when nobody can tell. */
  open: boolean | null;
}

/** Bounds the work of one write, however tangled the dependencies are. */
const MOST_VISITED = 200;

export function createLinkReader({ db }: Store): LinkReader {
  const id = sql.placeholder('id');
  const linksFrom = db
    .select({
      kind: links.kind,
      repo: links.repo,
      number: links.number,
      open: links.open,
      syncedAt: repos.syncedAt,
      id: items.id,
      state: items.state,
    })
    .from(links)
    .leftJoin(repos, and(eq(repos.key, links.repo), eq(repos.active, true)))
    .leftJoin(items, and(eq(items.repoId, repos.id), eq(items.number, links.number)))
    .where(eq(links.itemId, id))
    .orderBy(links.kind, links.position)
    .prepare();
  const linksTo = db
    .select({ id: links.itemId })
    .from(items)
    .innerJoin(repos, eq(repos.id, items.repoId))
    .innerJoin(links, and(eq(links.repo, repos.key), eq(links.number, items.number)))
    .where(eq(items.id, id))
    .prepare();

  /** Every open item of a repository that has been read is stored, so one that is not has been closed. */
  function targetsOf(itemId: number): Target[] {
    return linksFrom.all({ id: itemId }).map((link) => ({
      ...link,
      open: link.syncedAt === null && link.id === null ? link.open : link.state === 'open',
    }));
  }

  function cycleThrough(start: number): Target[] | null {
    const paths = new Map<number, Target[]>([[start, []]]);
    for (const [itemId, path] of paths) {
      for (const target of targetsOf(itemId)) {
        if (target.kind !== 'blocked-by' || !target.open || target.id === null) continue;
        if (target.id === start) return [...path, target];
        if (!paths.has(target.id) && paths.size < MOST_VISITED) paths.set(target.id, [...path, target]);
      }
    }
    return null;
  }

  return {
    linksOf(issue) {
      const nameOf = ({ repo, number }: Target): string =>
        itemRef(repo === issue.repo.toLowerCase() ? '' : repo, number);
      const targets = targetsOf(issue.id);
      const blockers = targets.filter(({ kind, open }) => kind === 'blocked-by' && open !== false);
      const children = targets.filter(({ kind }) => kind === 'child');
      const cycle = blockers.length > 0 ? cycleThrough(issue.id) : null;
      return {
        blockers: blockers.map((target) => ({ name: nameOf(target), unknown: target.open === null })),
        cycle: cycle && [`#${issue.number}`, ...cycle.map(nameOf)],
        children: { total: children.length, open: children.filter(({ open }) => open !== false).length },
      };
    },
    linkedFrom(itemId) {
      const direct = linksTo.all({ id: itemId }).map((row) => row.id);
      const found = new Set(direct);
      for (const one of found) {
        if (found.size < direct.length + MOST_VISITED)
          linksTo.all({ id: one }).forEach((row) => found.add(row.id));
      }
      return [...found];
    },
  };
}
