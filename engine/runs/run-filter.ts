import { and, asc, count, desc, eq, gte, inArray, or, sql, type SQL } from 'drizzle-orm';
import type { CheckedParams } from '../contract/index.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { referredTo } from '../ledger/typed-reference.ts';
import { indexQuery, runsMatching } from '../ledger/word-index.ts';
import type { Store } from '../store/store.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

type Db = Store['db'];

export interface FoundRuns {
  ids: string[];
  order: SQL;
  total: number;
}

/** `#12` is only an item. A bare `12` may also be a word of a title, or start an id. */
function textCondition(db: Db, text: string): SQL {
  const reference = referredTo(db, text);
  const words = reference && !/^\d+$/.test(text) ? null : indexQuery(db, text);
  const byItem =
    reference &&
    or(
      inArray(runs.itemId, db.select({ id: items.id }).from(items).where(reference)),
      inArray(runs.id, db.select({ id: items.runId }).from(items).where(reference)),
    );
  return or(byItem, words ? inArray(runs.id, runsMatching(words)) : undefined) ?? sql`false`;
}

export function filterRuns(db: Db, params: CheckedParams<'runs'>): FoundRuns {
  const { filter, repo, role, backend, since, offset, limit } = params;
  const text = params.text.trim();
  const named = (name: string): SQL =>
    inArray(runs.repoId, db.select({ id: repos.id }).from(repos).where(eq(repos.key, name.toLowerCase())));
  const where = and(
    filter === 'all' ? undefined : inArray(runs.state, filter === 'live' ? LIVE_STATES : [filter]),
    text ? textCondition(db, text) : undefined,
    repo ? named(repo) : undefined,
    role ? eq(runs.role, role) : undefined,
    backend ? eq(runs.backend, backend) : undefined,
    since === undefined ? undefined : gte(runs.createdAt, since),
  );
  const order = filter === 'live' ? asc(runs.createdAt) : desc(runs.createdAt);
  // A search has to visit every match, so it counts them on the way. Any other filter stops at the limit.
  const found = db
    .select({ id: runs.id, total: text ? sql<number | null>`count(*) over ()` : sql<null>`null` })
    .from(runs)
    .where(where)
    .orderBy(order)
    .limit(limit)
    .offset(offset)
    .all();
  const total = found[0]?.total ?? db.select({ total: count() }).from(runs).where(where).get()!.total;
  return { ids: found.map(({ id }) => id), order, total };
}
