import { asc, count, desc, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { itemRef } from '../contract/references.ts';
import { LIVE_STATES, type RunDetail, type RunRow } from '../contract/runs.ts';
import { historyOf } from '../ledger/audit.ts';
import { findRun, verificationOf } from '../ledger/lookup.ts';
import { runActions } from '../policy/run-actions.ts';
import { audit } from '../store/tables/audit.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import { workspacePath } from '../workspaces/run-space.ts';
import type { RunServices } from './services.ts';

export function runRows(
  { ledger, backends }: RunServices,
  where?: SQL,
  order = desc(runs.createdAt),
): RunRow[] {
  const { id, title, role, backend, state, step, why, createdAt, endedAt, waitsFor, workspace } = runs;
  const labels = new Map<string, string>();
  return ledger.db
    .select({
      row: { id, title, role, backend, state, step, why, createdAt, endedAt },
      waitsFor,
      workspace,
      repo: repos.name,
      issue: items.number,
      issueState: items.state,
      pull: sql<number | null>`(select max(number) from items as pulls where pulls.run_id = ${runs.id})`,
    })
    .from(runs)
    .innerJoin(repos, eq(repos.id, runs.repoId))
    .leftJoin(items, eq(items.id, runs.itemId))
    .where(where)
    .orderBy(order)
    .all()
    .map(({ row, repo, issue, issueState, pull, ...facts }) => {
      if (!labels.has(row.backend)) labels.set(row.backend, backends.labelOf(row.backend));
      const closed = issue !== null && issueState !== 'open' ? `#${issue} is closed.` : null;
      return {
        ...row,
        repo,
        backend: labels.get(row.backend)!,
        item: issue === null ? null : itemRef(repo, issue),
        pull: pull === null ? null : itemRef(repo, pull),
        actions: runActions({ state: row.state, ...facts }).map((action) =>
          action.id === 'retry' ? { ...action, disabled: closed } : action,
        ),
      };
    });
}

function runDetail(services: RunServices, id: string): RunDetail | null {
  const { ledger, home } = services;
  const run = findRun(ledger, id);
  if (!run) return null;
  const { task, branch, headSha, keptWork, concerns } = run;
  return {
    ...runRows(services, eq(runs.id, id))[0]!,
    task,
    branch,
    headSha,
    keptWork,
    concerns,
    workspace: run.workspace === 'none' ? null : workspacePath(home, id),
    verification: verificationOf(ledger, id, headSha),
    history: historyOf(ledger, { itemIds: [], runId: id }),
  };
}

export function runViews(services: RunServices): Pick<ViewSources, 'runs' | 'run'> {
  const { db } = services.ledger;
  return {
    runs: {
      tables: [runs, items],
      read({ filter, offset, limit }) {
        const where =
          filter === 'all' ? undefined : inArray(runs.state, filter === 'live' ? LIVE_STATES : [filter]);
        const order = filter === 'live' ? asc(runs.createdAt) : desc(runs.createdAt);
        const ids = db
          .select({ id: runs.id })
          .from(runs)
          .where(where)
          .orderBy(order)
          .limit(limit)
          .offset(offset);
        return {
          rows: runRows(services, inArray(runs.id, ids), order),
          meta: db.select({ total: count() }).from(runs).where(where).get()!,
        };
      },
    },
    run: { tables: [runs, items, audit], read: ({ run }) => ({ rows: [], meta: runDetail(services, run) }) },
  };
}
