import { and, count, eq, isNotNull } from 'drizzle-orm';
import type { Write } from '../contract/intents.ts';
import { closedIssues, withoutClosing } from '../contract/references.ts';
import type { Entry } from '../policy/facts.ts';
import { HOLD_LABEL } from '../policy/holds.ts';
import { labelAmong } from '../policy/work-rules.ts';
import { deliveries, type Delivery } from '../store/tables/deliveries.ts';
import { intents } from '../store/tables/intents.ts';
import type { Run } from '../store/tables/runs.ts';
import { submit } from './intents.ts';
import type { Ledger } from './ledger.ts';
import { findRepoSettings, itemById, repoById, runById } from './lookup.ts';
import { updateRun } from './run-records.ts';

/** After this many partial fixes of one issue, the rest waits for the owner. */
export const MOST_PARTS = 3;

export function findDelivery({ db }: Ledger, pullId: number): Delivery | undefined {
  return db.select().from(deliveries).where(eq(deliveries.itemId, pullId)).get();
}

function noteWhatRemains(ledger: Ledger, run: Run, pull: Entry, issue: Entry, remaining: string): void {
  const { authority, repoId, id: runId } = run;
  const ask = (write: Write): unknown =>
    submit(ledger, { actor: 'skep', authority, repoId, runId, itemId: issue.id, write });
  // Its text dates from before the agent found that something remains.
  if (closedIssues(itemById(ledger, pull.id).body, repoById(ledger, repoId).name).includes(issue.number))
    ask({ kind: 'reopen' });
  ask({
    kind: 'comment',
    body: `#${pull.number} did part of this. Its agent says that this remains:\n\n${withoutClosing(remaining)}`,
  });
  const { parts } = ledger.db
    .select({ parts: count() })
    .from(deliveries)
    .where(and(eq(deliveries.issueId, issue.id), isNotNull(deliveries.remaining)))
    .get()!;
  updateRun(ledger, runId, { leftRest: parts < MOST_PARTS });
}

function recordDelivery(ledger: Ledger, run: Run, pull: Entry, issue: Entry | null): Delivery {
  const remaining = run.description?.remaining || null;
  const e2e = findRepoSettings(ledger, repoById(ledger, run.repoId))?.e2e ? ('due' as const) : null;
  const delivery = ledger.db
    .insert(deliveries)
    .values({ itemId: pull.id, issueId: issue?.id, remaining, e2e, mergedAt: ledger.now() })
    .returning()
    .get();
  if (issue && remaining) noteWhatRemains(ledger, run, pull, issue, remaining);
  return delivery;
}

/**
 * Follows any merge of Skep's own pull request, once: at once, or when a merge queue has finished. Where Skep made the
 * merge it also tidies up, since a forge closes the issue only in some cases, and leaves the branch and the label.
 */
export function tidyAfterMerge(ledger: Ledger, pullId: number): void {
  const { pull, issue, run: opener } = ledger.facts.factsOf(pullId);
  if (pull?.state !== 'merged' || !pull.own || !pull.pull || !opener) return;
  const run = runById(ledger, opener.id);
  const { remaining } = findDelivery(ledger, pullId) ?? recordDelivery(ledger, run, pull, issue);
  const asked = ledger.db.select().from(intents).where(eq(intents.itemId, pullId)).all();
  const merge = asked.findLast(({ write, state }) => write.kind === 'merge' && state === 'done');
  if (!merge || asked.some(({ write }) => write.kind === 'delete-branch')) return;
  // The owner may have given the work to a role that has no rights of its own.
  const authority = run.authority === 'owner' ? 'owner' : merge.authority;
  const ask = (itemId: number, write: Write): unknown =>
    submit(ledger, { actor: 'skep', authority, repoId: run.repoId, runId: run.id, itemId, write });
  if (issue?.state === 'open' && !remaining) ask(issue.id, { kind: 'close' });
  const { headRef: branch, headSha: sha } = pull.pull;
  ask(pull.id, { kind: 'delete-branch', branch, sha });
  const label = pull.levelHold && labelAmong(pull.labels, [HOLD_LABEL]);
  if (label) ask(pull.id, { kind: 'remove-label', label });
}
