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

/** Forgets what had made Skep give up on an issue and its pull request. */
export function unpark(ledger: Ledger, itemId: number): void {
  const { issue, pull, failures } = ledger.facts.factsOf(itemId);
  if (issue && failures > 0) mark(ledger, issue.id, { unparkedAt: ledger.now() });
  if (pull?.trouble) mark(ledger, pull.id, { trouble: null });
}
