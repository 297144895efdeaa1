import { eq } from 'drizzle-orm';
import { backendHolds } from '../store/tables/agents.ts';
import { record } from './audit.ts';
import type { Ledger } from './ledger.ts';

export type BackendHold = typeof backendHolds.$inferSelect;

const HOLD_REASONS: Record<BackendHold['cause'], string> = {
  limit: 'it is at its usage limit',
  'signed-out': 'its sign-in or key was refused',
};

export function holdOf({ db, now }: Ledger, backend: string): BackendHold | null {
  const hold = db.select().from(backendHolds).where(eq(backendHolds.backend, backend)).get();
  return hold && (hold.until === null || hold.until > now()) ? hold : null;
}

/** A hold that is in force stays as it is, so that the owner hears of it once. */
export function holdBackend(ledger: Ledger, hold: Omit<BackendHold, 'since'>): void {
  if (holdOf(ledger, hold.backend)?.cause === hold.cause) return;
  const row = { ...hold, since: ledger.now() };
  const until = hold.until === null ? '' : ` until ${new Date(hold.until).toISOString()}`;
  const text = `Stopped giving work to ${hold.backend}${until}, because ${HOLD_REASONS[hold.cause]}.`;
  ledger.store.write(() => {
    ledger.db
      .insert(backendHolds)
      .values(row)
      .onConflictDoUpdate({ target: backendHolds.backend, set: row })
      .run();
    record(ledger, { actor: 'skep', action: 'backend.held', text });
  });
}

export function releaseBackend({ db, store }: Ledger, backend: string): void {
  store.write(() => db.delete(backendHolds).where(eq(backendHolds.backend, backend)).run());
}
