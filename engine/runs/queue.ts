import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { dequeue, messagesIn, moveMessages } from '../ledger/messages.ts';
import { updateRun } from '../ledger/run-records.ts';
import type { StoredMessage } from '../store/tables/conversation.ts';
import type { Run } from '../store/tables/runs.ts';
import { ownerNote } from './prompt.ts';

export function hasQueued(ledger: Ledger, runId: string): boolean {
  return messagesIn(ledger, runId, 'queued').length > 0;
}

export function addFollowUp(ledger: Ledger, runId: string, note: string): void {
  updateRun(ledger, runId, { followUps: [...runById(ledger, runId).followUps, note] });
}

/** Puts a message among what the next turn is told. It reads as sending until that turn starts. */
export function release(ledger: Ledger, message: StoredMessage): void {
  ledger.store.write(() => {
    dequeue(ledger, message, 'sending');
    addFollowUp(ledger, message.runId, ownerNote(message.text, null));
  });
}

/** A message that was sent ahead of the queue gets a turn to itself. */
export function releaseQueue(ledger: Ledger, runId: string): void {
  if (messagesIn(ledger, runId, 'sending').length > 0) return;
  ledger.store.write(() =>
    messagesIn(ledger, runId, 'queued').forEach((message) => release(ledger, message)),
  );
}

export function markHeard(ledger: Ledger, run: Run): void {
  if (run.followUpsHeard === run.followUps.length) return;
  ledger.store.write(() => {
    moveMessages(ledger, run.id, 'sending', 'done');
    updateRun(ledger, run.id, { followUpsHeard: run.followUps.length });
  });
}
