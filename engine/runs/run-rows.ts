import { asc, desc, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { itemRef } from '../contract/references.ts';
import type { RunDetail, RunRow } from '../contract/runs.ts';
import { historyOf } from '../ledger/audit.ts';
import { findRun, verificationOf } from '../ledger/lookup.ts';
import { NO_PULSE, PULSE_COLUMNS } from '../ledger/pulse-columns.ts';
import { runActions } from '../policy/run-actions.ts';
import { audit } from '../store/tables/audit.ts';
import { pulses, refusedHosts } from '../store/tables/conversation.ts';
import { findings } from '../store/tables/findings.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { attempts, runs, verifications } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import { workspacePath } from '../workspaces/run-space.ts';
import { refusedHostsOf } from './refused-hosts.ts';
import { filterRuns } from './run-filter.ts';
import { editorObstacle } from './open-workspace.ts';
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
      pulse: PULSE_COLUMNS,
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
    .leftJoin(pulses, eq(pulses.runId, runs.id))
    .where(where)
    .orderBy(order)
    .all()
    .map(({ row, pulse, repo, issue, issueState, pull, ...facts }) => {
      if (!labels.has(row.backend)) labels.set(row.backend, backends.labelOf(row.backend));
      const closed = issue !== null && issueState !== 'open' ? `#${issue} is closed.` : null;
      return {
        ...row,
        repo,
        // An agent that is not at work is in no tool, whatever it last reported.
        pulse: { ...(pulse ?? NO_PULSE), ...(row.state !== 'working' && { tool: null, stalled: false }) },
        backend: labels.get(row.backend)!,
        item: issue === null ? null : itemRef(repo, issue),
        pull: pull === null ? null : itemRef(repo, pull),
        actions: runActions({ state: row.state, ...facts }).map((action) =>
          action.id === 'retry' ? { ...action, disabled: closed } : action,
        ),
      };
    });
}

export function runDetail(services: RunServices, id: string): RunDetail | null {
  const { ledger, home } = services;
  const run = findRun(ledger, id);
  if (!run) return null;
  const { db } = ledger;
  const { task, branch, headSha, keptWork, concerns, outcome, recipe, model, attachments } = run;
  const { sha, result, command, output, at } = verifications;
  const { priority, title, detail, path, line } = findings;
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
    outcome,
    recipe,
    model,
    attachments,
    plan: db.select({ plan: pulses.plan }).from(pulses).where(eq(pulses.runId, id)).get()?.plan ?? [],
    verifications: db
      .select({ sha, result, command, output, at })
      .from(verifications)
      .where(eq(verifications.runId, id))
      .orderBy(desc(verifications.id))
      .all(),
    findings: db
      .select({ id: findings.id, priority, title, detail, path, line })
      .from(findings)
      .where(eq(findings.runId, id))
      .orderBy(asc(priority), asc(findings.id))
      .all(),
    refusedHosts: refusedHostsOf(services, run),
    editorObstacle: editorObstacle(run, ledger),
  };
}

export function runViews(services: RunServices): Pick<ViewSources, 'runs' | 'run'> {
  return {
    runs: {
      tables: [runs, items, pulses],
      read(params) {
        const { ids, order, total } = filterRuns(services.ledger.db, params);
        return { rows: runRows(services, inArray(runs.id, ids), order), meta: { total } };
      },
    },
    run: {
      tables: [runs, items, audit, attempts, pulses, verifications, findings, refusedHosts],
      read: ({ run }) => ({ rows: [], meta: runDetail(services, run) }),
    },
  };
}
