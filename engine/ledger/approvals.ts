import { and, count, eq, isNull, sql, type SQL } from 'drizzle-orm';
import { inWords } from '../contract/intents.ts';
import { WAITS_FOR_YES } from '../policy/gate.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { record } from './audit.ts';
import { updateIntent } from './intents.ts';
import type { Ledger } from './ledger.ts';

export const REJECTED = 'You rejected it.';

/** The writes that the gate holds for the owner's yes. */
export const ASKS_YES: SQL = and(
  eq(intents.state, 'waiting'),
  eq(intents.reason, WAITS_FOR_YES),
  isNull(intents.approvedAt),
)!;

/** A push that waits already shows as a run that needs the owner. Nothing else stands for these. */
export const ASKS_YES_ALONE: SQL = and(ASKS_YES, sql`${intents.write} ->> 'kind' <> 'push'`)!;

export function countAsking({ db }: Ledger, among: SQL): number {
  return db.select({ total: count() }).from(intents).where(among).get()!.total;
}

export function asksYes(ledger: Ledger, id: number): boolean {
  return countAsking(ledger, and(ASKS_YES, eq(intents.id, id))!) > 0;
}

export function approveIntent(ledger: Ledger, intent: Intent): void {
  const { write, repoId, itemId, runId } = intent;
  const text = `Allowed Skep to ${inWords(write)}.`;
  ledger.store.write(() => {
    updateIntent(ledger, intent, { approvedAt: ledger.now() });
    record(ledger, { actor: 'owner', action: `${write.kind}.approved`, repoId, itemId, runId, text });
  });
}

export function rejectIntent(ledger: Ledger, intent: Intent): void {
  const { write, repoId, itemId, runId } = intent;
  const text = `Did not allow Skep to ${inWords(write)}.`;
  ledger.store.write(() => {
    record(ledger, { actor: 'owner', action: `${write.kind}.rejected`, repoId, itemId, runId, text });
    updateIntent(ledger, intent, { state: 'refused', reason: REJECTED });
  });
}
