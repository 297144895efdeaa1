import { and, count, eq, inArray, sql } from 'drizzle-orm';
import { memoize } from 'es-toolkit';
import { itemRef } from '../contract/references.ts';
import type { Role } from '../contract/settings.ts';
import type { Candidate, GovernorState } from '../policy/governor/state.ts';
import { pathsNamedIn } from '../policy/leases.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

export interface Queue extends Pick<GovernorState, 'actionable' | 'candidates'> {
  lanesOf(repoId: number): Role[];
}

const PAGE = 10;
const MOST_REMEMBERED = 5000;
const value = sql.placeholder;

/** The issues that may be taken unasked, read only as far as they are wanted and kept until one changes. */
export function createQueueReader({ db, store }: Ledger): () => Queue {
  const nextLane = db
    .select({ lane: standings.lane })
    .from(standings)
    .where(and(eq(standings.repoId, value('repoId')), sql`${standings.lane} > ${value('after')}`))
    .orderBy(standings.lane)
    .prepare();
  const candidatePage = db
    .select({
      itemId: standings.id,
      priority: standings.priority,
      createdAt: standings.openedAt,
      repo: repos.name,
      number: items.number,
      digest: items.digest,
    })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .innerJoin(repos, eq(repos.id, standings.repoId))
    .where(and(eq(standings.repoId, value('repoId')), eq(standings.lane, value('role'))))
    .orderBy(standings.priority, standings.openedAt, standings.id)
    .limit(value('limit'))
    .offset(value('offset'))
    .prepare();
  const actionable = db
    .select({ total: count() })
    .from(standings)
    .where(
      and(
        inArray(standings.repoId, db.select({ id: repos.id }).from(repos).where(eq(repos.active, true))),
        eq(standings.pile, 'actionable'),
      ),
    )
    .prepare();

  const textOf = db
    .select({ title: items.title, body: items.body })
    .from(items)
    .where(eq(items.id, value('id')))
    .prepare();
  const pathsByDigest = new Map<string, string[]>();

  function pathsOf(id: number, digest: string): string[] {
    if (!pathsByDigest.has(digest)) {
      if (pathsByDigest.size === MOST_REMEMBERED) pathsByDigest.clear();
      const { title, body } = textOf.get({ id })!;
      pathsByDigest.set(digest, pathsNamedIn(`${title}\n${body}`));
    }
    return pathsByDigest.get(digest)!;
  }

  function readPage(repoId: number, role: Role, offset: number, limit: number): Candidate[] {
    return candidatePage
      .all({ repoId, role, offset, limit })
      .map(({ itemId, priority, createdAt, repo, number, digest }) => ({
        itemId,
        priority,
        createdAt,
        role,
        ref: itemRef(repo, number),
        paths: pathsOf(itemId, digest),
      }));
  }

  /** One step in the index for each lane, however many issues it holds. */
  function lanesAfter(repoId: number, after: string): Role[] {
    const lane = nextLane.get({ repoId, after })?.lane;
    return lane ? [lane, ...lanesAfter(repoId, lane)] : [];
  }

  return store.cached([standings, items, repos], () => {
    const pages = new Map<string, Candidate[]>();
    return {
      actionable: actionable.get()!.total,
      lanesOf: memoize((repoId: number) => lanesAfter(repoId, '')),
      *candidates(repoId: number, role: Role): Generator<Candidate> {
        for (let offset = 0, limit = 1; ; offset += limit, limit = Math.max(PAGE, offset)) {
          const key = `${repoId} ${role} ${offset}`;
          const page = pages.get(key) ?? readPage(repoId, role, offset, limit);
          pages.set(key, page);
          yield* page;
          if (page.length < limit) return;
        }
      },
    };
  });
}
