import { eq } from 'drizzle-orm';
import type { Actor } from '../contract/intents.ts';
import { runs, type Run, type RunChange } from '../store/tables/runs.ts';
import { record } from './audit.ts';
import type { Ledger } from './ledger.ts';

export interface RunEvent {
  action: string;
  text: string;
  actor?: Actor;
}

/** Changes a run and, in the same transaction, says so in its history. */
export function updateRun(ledger: Ledger, id: string, change: RunChange, event?: RunEvent): Run {
  return ledger.store.write(() => {
    const run = ledger.db.update(runs).set(change).where(eq(runs.id, id)).returning().get();
    if (event) recordRunEvent(ledger, run, event);
    return run;
  });
}

export function recordRunEvent(ledger: Ledger, run: Run, { action, text, actor = 'skep' }: RunEvent): void {
  record(ledger, {
    actor,
    action: `run.${action}`,
    repoId: run.repoId,
    itemId: run.itemId,
    runId: run.id,
    text,
  });
}
