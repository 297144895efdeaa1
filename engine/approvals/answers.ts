import { setImmediate } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { chunk } from 'es-toolkit';
import type { ApprovalResult } from '../contract/approvals.ts';
import { approveIntent, asksYes, rejectIntent } from '../ledger/approvals.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { endRun, updateRun } from '../ledger/run-records.ts';
import { intents } from '../store/tables/intents.ts';
import type { Handlers } from '../views/subject.ts';
import { mergeRows } from './rows.ts';

export type Answer = 'approve' | 'reject';
export type MergeAnswers = Pick<Handlers, `pulls.${Answer}`>;

const GONE = 'That no longer waits for your yes.';
/** Keeps each transaction to a few milliseconds. */
const WRITES_AT_ONCE = 10;

function answerWrite(ledger: Ledger, answer: Answer, id: number): string | null {
  const intent = ledger.db.select().from(intents).where(eq(intents.id, id)).get();
  // Rejecting a push ends its run, which refuses that run's other writes before their own turn comes.
  if (answer === 'reject' && intent?.state === 'refused') return null;
  if (!intent || !asksYes(ledger, id)) return GONE;
  const { write, runId } = intent;
  (answer === 'approve' ? approveIntent : rejectIntent)(ledger, intent);
  if (write.kind !== 'push' || runId === null) return null;
  if (answer === 'approve') updateRun(ledger, runId, { approvedSha: write.sha });
  else {
    const why = 'You rejected its push. Its work is kept.';
    endRun(ledger, runId, 'stopped', why, { actor: 'owner', change: { final: true } });
  }
  return null;
}

export async function answerAll(
  ledger: Ledger,
  pulls: MergeAnswers,
  answer: Answer,
  ids: string[],
): Promise<ApprovalResult[]> {
  const refusals = new Map<string, string | null>(ids.map((id) => [id, GONE]));
  const writeIds = [...refusals.keys()].filter((id) => /^[1-9]\d{0,14}$/.test(id));
  for (const some of chunk(writeIds, WRITES_AT_ONCE)) {
    ledger.store.write(() => {
      for (const id of some) refusals.set(id, answerWrite(ledger, answer, Number(id)));
    });
    await setImmediate();
  }
  const merges = mergeRows(ledger).filter(({ id }) => refusals.has(id));
  if (merges.length > 0) {
    const heads = merges.map(({ item, sha }) => ({ item: item!, headSha: sha! }));
    const results = await pulls[`pulls.${answer}`]({ pulls: heads });
    for (const [index, { id }] of merges.entries()) refusals.set(id, results[index]!.refusal);
  }
  return [...refusals].map(([id, refusal]) => ({ id, refusal }));
}
