import { and, count, desc, eq, inArray, isNotNull, ne, notExists, or, sql, type SQL } from 'drizzle-orm';
import type { UnshippedRow } from '../contract/deliveries.ts';
import { itemRef } from '../contract/references.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs, type Run, type RunChange } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import { afterItsPull, reopenObstacle } from './reopen.ts';

/** Ended with commits of its own or a kept workspace, and its branch is in no open or merged pull request. */
function unshipped({ db }: Ledger): SQL {
  const turnedDown = db
    .select({ id: items.runId })
    .from(items)
    .where(and(isNotNull(items.runId), eq(items.state, 'closed')));
  const shipped = db
    .select({ id: items.id })
    .from(items)
    .where(
      and(
        eq(items.runId, runs.id),
        ne(items.state, 'closed'),
        sql`${items.pull} ->> 'headRef' = ${runs.branch}`,
      ),
    );
  const isKept = eq(runs.workspace, 'kept');
  return and(
    // Each of these has an index, which spares a look at every run that went well.
    or(inArray(runs.state, ['failed', 'stopped']), isKept, inArray(runs.id, turnedDown)),
    isNotNull(runs.endedAt),
    eq(runs.outcome, 'change'),
    or(isKept, sql`${runs.headSha} != coalesce(${runs.adoptedSha}, '')`),
    notExists(shipped),
  )!;
}

export function isUnshipped(ledger: Ledger, id: string): boolean {
  const where = and(eq(runs.id, id), unshipped(ledger));
  return ledger.db.select({ id: runs.id }).from(runs).where(where).get() !== undefined;
}

/** The change that sends a run's work on as it is. A workspace that has gone is made again from its commits. */
export function shipment(ledger: Ledger, run: Run): RunChange {
  return {
    ...afterItsPull(ledger, run),
    description: run.description,
    readyMade: true,
    // One that was being removed cannot be trusted to be whole.
    step: run.step === 'prepare' && run.workspace !== 'none' ? 'prepare' : 'collect',
    intentId: null,
    concerns: [],
    verifyRetries: 0,
  };
}

export function shipObstacle(ledger: Ledger, run: Run): string | null {
  if (run.headSha === null && run.step === 'prepare') return 'Its workspace is no longer whole.';
  return reopenObstacle(ledger, run, shipment(ledger, run));
}

export function unshippedView(ledger: Ledger): Pick<ViewSources, 'unshipped'> {
  const { db } = ledger;
  const inActiveRepo = and(eq(repos.id, runs.repoId), eq(repos.active, true));
  const shown = ({ run, repo }: { run: Run; repo: string }): UnshippedRow => ({
    id: run.id,
    repo,
    item: run.itemId === null ? null : itemRef(repo, itemById(ledger, run.itemId).number),
    title: run.title,
    why: run.state === 'done' && run.pushedSha ? 'Its pull request was closed.' : run.why,
    holds: run.keptWork ?? `commits up to ${run.headSha?.slice(0, 7)}`,
    endedAt: run.endedAt!,
    obstacle: shipObstacle(ledger, run),
  });
  return {
    unshipped: {
      tables: [runs, standings],
      read: ({ offset, limit }) => ({
        rows: db
          .select({ run: runs, repo: repos.name })
          .from(runs)
          .innerJoin(repos, inActiveRepo)
          .where(unshipped(ledger))
          .orderBy(desc(runs.endedAt))
          .limit(limit)
          .offset(offset)
          .all()
          .map(shown),
        meta: db
          .select({ total: count() })
          .from(runs)
          .innerJoin(repos, inActiveRepo)
          .where(unshipped(ledger))
          .get()!,
      }),
    },
  };
}
