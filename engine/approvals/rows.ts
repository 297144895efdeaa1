import { and, eq, sql } from 'drizzle-orm';
import { upperFirst } from 'es-toolkit';
import { MOST_APPROVALS_SHOWN, type ApprovalRow } from '../contract/approvals.ts';
import { itemRef } from '../contract/references.ts';
import { OPEN_BANDS } from '../contract/stages.ts';
import { ASKS_YES, countAsking } from '../ledger/approvals.ts';
import { hasRow } from '../ledger/counts.ts';
import { inWords } from '../contract/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { actionOf } from '../policy/approval-rules.ts';
import { intents } from '../store/tables/intents.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

function writeRows({ db }: Ledger, limit: number): ApprovalRow[] {
  return db
    .select({
      intent: intents,
      repo: repos.name,
      number: items.number,
      about: sql<string>`coalesce(${items.title}, ${runs.title}, '')`,
      role: runs.role,
    })
    .from(intents)
    .innerJoin(repos, eq(repos.id, intents.repoId))
    .leftJoin(items, eq(items.id, intents.itemId))
    .leftJoin(runs, eq(runs.id, intents.runId))
    .where(ASKS_YES)
    .orderBy(intents.id)
    .limit(limit)
    .all()
    .map(({ intent: { id, write, runId, createdAt }, repo, number, about, role }) => ({
      id: String(id),
      action: actionOf(write)!,
      what: upperFirst(inWords(write)),
      repo,
      item: number === null ? null : itemRef(repo, number),
      about,
      run: runId,
      role,
      title: 'title' in write ? write.title : null,
      text: 'body' in write ? write.body : null,
      sha: write.kind === 'push' ? write.sha : null,
      concerns: write.kind === 'push' ? write.concerns : [],
      since: createdAt,
    }));
}

export function mergeRows(ledger: Ledger): ApprovalRow[] {
  const asks = and(
    hasRow(ledger),
    eq(standings.rank, OPEN_BANDS.indexOf('needs-you')),
    sql`+${standings.stage} = 'ready' and ${standings.standing} ->> 'lead' = 'approve'`,
  );
  return ledger.db
    .select({ standing: standings.standing, since: standings.since, repo: repos.name, about: items.title })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .innerJoin(repos, eq(repos.id, standings.repoId))
    .where(asks)
    .all()
    .map(({ standing: { pull, run }, ...row }) => ({
      ...row,
      id: `${pull!.ref}@${pull!.headSha}`,
      action: 'merge',
      what: upperFirst(inWords({ kind: 'merge', ...pull! })),
      item: pull!.ref,
      run,
      role: null,
      title: null,
      text: null,
      sha: pull!.headSha,
      concerns: [],
    }));
}

export function readApprovals(
  ledger: Ledger,
  limit: number = MOST_APPROVALS_SHOWN,
): { rows: ApprovalRow[]; meta: { total: number } } {
  const merges = mergeRows(ledger);
  return {
    rows: [...writeRows(ledger, limit), ...merges].sort((a, b) => a.since - b.since).slice(0, limit),
    meta: { total: countAsking(ledger, ASKS_YES) + merges.length },
  };
}
