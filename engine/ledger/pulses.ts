import { eq } from 'drizzle-orm';
import { pulses } from '../store/tables/conversation.ts';
import type { Ledger } from './ledger.ts';

export type StoredPulse = typeof pulses.$inferSelect;

export function pulseOf({ db }: Ledger, runId: string): StoredPulse | undefined {
  return db.select().from(pulses).where(eq(pulses.runId, runId)).get();
}

export function updatePulse({ db, store }: Ledger, runId: string, change: Partial<StoredPulse>): void {
  const row = { ...change, runId };
  store.write(() =>
    db.insert(pulses).values(row).onConflictDoUpdate({ target: pulses.runId, set: row }).run(),
  );
}
