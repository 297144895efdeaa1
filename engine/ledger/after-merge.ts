import { eq } from 'drizzle-orm';
import { intents } from '../store/tables/intents.ts';
import { submit } from './intents.ts';
import type { Ledger } from './ledger.ts';

/**
 * A forge closes the issue itself only in some cases, and leaves the branch. This follows a merge that Skep made
 * of its own pull request, once: at once, or when a merge queue has finished.
 */
export function tidyAfterMerge(ledger: Ledger, pullId: number): void {
  const { pull, issue, run } = ledger.facts.factsOf(pullId);
  if (pull?.state !== 'merged' || !pull.own || !pull.pull || !run) return;
  const asked = ledger.db.select().from(intents).where(eq(intents.itemId, pullId)).all();
  const merge = asked.findLast(({ write, state }) => write.kind === 'merge' && state === 'done');
  if (!merge || asked.some(({ write }) => write.kind === 'delete-branch')) return;
  const ask = { actor: 'skep', authority: merge.authority, repoId: merge.repoId, runId: run.id } as const;
  if (issue?.state === 'open') submit(ledger, { ...ask, itemId: issue.id, write: { kind: 'close' } });
  const { headRef: branch, headSha: sha } = pull.pull;
  submit(ledger, { ...ask, itemId: pull.id, write: { kind: 'delete-branch', branch, sha } });
}
