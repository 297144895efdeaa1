import { desc, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { isSensitive, type AuditEntry } from '../contract/audit.ts';
import { itemRef } from '../contract/references.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { audit } from '../store/tables/audit.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { IdRange } from './reader-calls.ts';

/** The ids that the log holds now. `high` is below `low` when it is empty. */
export function wholeLog({ db }: Ledger): IdRange {
  const [low, high] = db.values<[number | null, number | null]>(
    sql`select (select min(id) from audit), (select max(id) from audit)`,
  )[0]!;
  return { low: low ?? 1, high: high ?? 0 };
}

/** Newest first. */
export function entriesWithIds({ db }: Ledger, ids: number[]): AuditEntry[] {
  const listed: SQL = sql`(select value from json_each(${JSON.stringify(ids)}))`;
  return db
    .select({ entry: audit, repo: repos.name, number: items.number })
    .from(audit)
    .leftJoin(repos, eq(repos.id, audit.repoId))
    .leftJoin(items, eq(items.id, audit.itemId))
    .where(inArray(audit.id, listed))
    .orderBy(desc(audit.id))
    .all()
    .map(({ entry: { id, at, actor, action, runId, text }, repo, number }) => ({
      id,
      at,
      actor,
      action,
      sensitive: isSensitive(action),
      repo,
      item: repo && number !== null ? itemRef(repo, number) : null,
      run: runId,
      text,
    }));
}
