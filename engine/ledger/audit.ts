import { desc, eq, inArray, or } from 'drizzle-orm';
import type { HistoryEntry } from '../contract/shared.ts';
import { audit } from '../store/tables/audit.ts';
import type { Ledger } from './ledger.ts';

const HISTORY_LENGTH = 200;

/** `text` says what was done and why. Whether it is sensitive follows from `action`, in contract/audit.ts. */
export function record(ledger: Ledger, entry: Omit<typeof audit.$inferInsert, 'id' | 'at'>): void {
  ledger.store.write(() => {
    ledger.db
      .insert(audit)
      .values({ ...entry, text: ledger.mask(entry.text), at: ledger.now() })
      .run();
    if (entry.itemId) ledger.store.note(itemChange(entry.itemId));
  });
}

/** The latest entries about these items or this run, oldest first. */
export function historyOf(
  { db }: Ledger,
  about: { itemIds: number[]; runId: string | null },
): HistoryEntry[] {
  return db
    .select({ id: audit.id, at: audit.at, actor: audit.actor, text: audit.text })
    .from(audit)
    .where(or(inArray(audit.itemId, about.itemIds), about.runId ? eq(audit.runId, about.runId) : undefined))
    .orderBy(desc(audit.id))
    .limit(HISTORY_LENGTH)
    .all()
    .reverse();
}

/** Noted in the store when an item is derived, or its history grows. */
export function itemChange(itemId: number): string {
  return `item ${itemId}`;
}
