import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { dequeue, messagesIn, moveMessages } from '../ledger/messages.ts';
import { updateRun } from '../ledger/run-records.ts';
import type { Run } from '../store/tables/runs.ts';
import { ownerNote } from './prompt.ts';

export function hasQueued(ledger: Ledger, runId: string): boolean {
  return messagesIn(ledger, runId, 'queued', 'sending').length > 0;
}

export function addFollowUp(ledger: Ledger, runId: string, note: string): void {
  updateRun(ledger, runId, { followUps: [...runById(ledger, runId).followUps, note] });
}

/** Whether the owner has said anything that no turn has started on. */
export function hasNews(ledger: Ledger, run: Run): boolean {
  return run.followUpsHeard < run.followUps.length || hasQueued(ledger, run.id);
}

/** A message that was sent ahead of the queue gets a turn to itself. */
export function releaseQueue(ledger: Ledger, runId: string): void {
  if (messagesIn(ledger, runId, 'sending').length > 0) return;
  ledger.store.write(() =>
    messagesIn(ledger, runId, 'queued').forEach((message) => dequeue(ledger, message, 'sending')),
  );
}

/** Messages join the stored follow-ups only when a turn starts on them, so that Stop can still take them back. */
export function followUpsToTell(ledger: Ledger, run: Run): string[] {
  return [
    ...run.followUps,
    ...messagesIn(ledger, run.id, 'sending').map(({ text }) => ownerNote(text, null)),
  ];
}

export function markHeard(ledger: Ledger, run: Run): void {
  const followUps = followUpsToTell(ledger, run);
  if (run.followUpsHeard === followUps.length) return;
  ledger.store.write(() => {
    moveMessages(ledger, run.id, 'sending', 'done');
    updateRun(ledger, run.id, { followUps, followUpsHeard: followUps.length });
  });
}
