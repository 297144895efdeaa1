import { and, eq, ne } from 'drizzle-orm';
import { asksYes } from '../ledger/approvals.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { updateRun } from '../ledger/run-records.ts';
import { intents } from '../store/tables/intents.ts';
import { standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { answerAll, type MergeAnswers } from './answers.ts';
import { readApprovals } from './rows.ts';

/** A run goes on once its push has had a yes, or no rule asks for one any more. */
function releaseRuns(ledger: Ledger): void {
  const waiting = ledger.db
    .select({ id: runs.id, intentId: intents.id })
    .from(runs)
    .crossJoin(intents)
    .where(
      and(
        eq(runs.state, 'needs-you'),
        eq(runs.waitsFor, 'approval'),
        eq(intents.id, runs.intentId),
        ne(intents.state, 'refused'),
      ),
    )
    .all();
  for (const { id, intentId } of waiting) {
    if (!asksYes(ledger, intentId))
      updateRun(ledger, id, { state: 'queued', waitsFor: null, why: 'Pushing.' });
  }
}

export function approvalSubject(
  ledger: Ledger,
  pulls: () => MergeAnswers,
): { calls: HandlersOf<'approvals'>; views: Pick<ViewSources, 'approvals'> } {
  ledger.store.watch([intents], () => releaseRuns(ledger));
  releaseRuns(ledger);
  return {
    calls: {
      'approvals.list': () => readApprovals(ledger).rows,
      'approvals.approve': ({ ids }) => answerAll(ledger, pulls(), 'approve', ids),
      'approvals.reject': ({ ids }) => answerAll(ledger, pulls(), 'reject', ids),
    },
    views: {
      approvals: { tables: [intents, standings, repos], read: ({ limit }) => readApprovals(ledger, limit) },
    },
  };
}
