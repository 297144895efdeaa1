import { marks } from '../store/tables/governor.ts';
import type { Ledger } from './ledger.ts';

export function mark(
  { db, store }: Ledger,
  itemId: number,
  change: Partial<typeof marks.$inferInsert>,
): void {
  const row = { ...change, itemId };
  store.write(() =>
    db.insert(marks).values(row).onConflictDoUpdate({ target: marks.itemId, set: row }).run(),
  );
}
