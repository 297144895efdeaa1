import { eq } from 'drizzle-orm';
import type { AuditFilter, SavedSearch } from '../contract/audit.ts';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { auditSearches } from '../store/tables/audit.ts';
import type { Handlers } from '../views/subject.ts';
import { criteriaOf } from './criteria.ts';

export function savedSearches({ db }: Ledger): SavedSearch[] {
  return db
    .select()
    .from(auditSearches)
    .orderBy(auditSearches.id)
    .all()
    .map((row) => ({ ...row, filter: row.filter as AuditFilter }));
}

export function savedSearchCalls(
  ledger: Ledger,
): Pick<Handlers, 'audit.searches' | `audit.${'save' | 'rename' | 'delete'}Search`> {
  const { db, store } = ledger;

  function refuseTakenName(name: string, ownId?: number): void {
    if (
      savedSearches(ledger).some((one) => one.id !== ownId && one.name.toLowerCase() === name.toLowerCase())
    )
      throw new SkepError('refused', `There is already a search named “${name}”. Pick another name.`);
  }

  return {
    'audit.searches': () => savedSearches(ledger),

    'audit.saveSearch'(saved) {
      refuseTakenName(saved.name);
      // It throws if the search could never run.
      criteriaOf(ledger, saved.filter);
      return store.write(() =>
        db.insert(auditSearches).values(saved).returning({ id: auditSearches.id }).get(),
      );
    },

    'audit.renameSearch'({ id, name }) {
      refuseTakenName(name, id);
      const { changes } = store.write(() =>
        db.update(auditSearches).set({ name }).where(eq(auditSearches.id, id)).run(),
      );
      if (changes === 0) throw new SkepError('not-found', 'That search has been deleted.');
    },

    'audit.deleteSearch'({ id }) {
      store.write(() => db.delete(auditSearches).where(eq(auditSearches.id, id)).run());
    },
  };
}
