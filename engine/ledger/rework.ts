import type { Item } from '../store/tables/items.ts';
import type { Ledger } from './ledger.ts';
import { runById } from './lookup.ts';
import { endRun } from './run-records.ts';

/** Going on would open the change again. Only what the owner has asked for on top of a merge is still wanted. */
export function stopRework(ledger: Ledger, { runId, pull, state, number }: Item): void {
  const run = runId === null ? null : runById(ledger, runId);
  if (!run || run.endedAt !== null || run.branch !== pull?.headRef) return;
  const isFinishing = run.step === 'open' && run.intentId !== null;
  if (isFinishing || (state === 'merged' && run.repairs === 0)) return;
  endRun(ledger, run.id, 'stopped', `Stopped, because #${number} is ${state}.`, { change: { final: true } });
}
