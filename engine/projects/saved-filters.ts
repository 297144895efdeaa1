import { eq } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { ItemFilter } from '../contract/facets.ts';
import type { SavedFilter } from '../contract/projects.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { savedFilters } from '../store/tables/overview.ts';
import type { HandlersOf } from '../views/subject.ts';
import { countPassing } from './counts.ts';

export function savedFilterRows(ledger: Ledger): SavedFilter[] {
  return ledger.db
    .select()
    .from(savedFilters)
    .orderBy(savedFilters.id)
    .all()
    .map((row) => {
      const filter = row.filter as ItemFilter;
      return { ...row, filter, count: row.pinned ? countPassing(ledger, filter) : null };
    });
}

export function filterCalls({ db, store }: Ledger): HandlersOf<'filters'> {
  function refuseTakenName(name: string, ownId?: number): void {
    const others = db
      .select()
      .from(savedFilters)
      .all()
      .filter(({ id }) => id !== ownId);
    if (others.some((other) => other.name.toLowerCase() === name.toLowerCase()))
      throw new SkepError(
        'refused',
        `There is already a filter named “${name}”. Pick another name, or update that one.`,
      );
  }
  return {
    'filters.save'(saved) {
      refuseTakenName(saved.name);
      return store.write(() =>
        db.insert(savedFilters).values(saved).returning({ id: savedFilters.id }).get(),
      );
    },
    'filters.update'({ id, ...changes }) {
      const which = eq(savedFilters.id, id);
      const stored = db.select().from(savedFilters).where(which).get();
      if (!stored) throw new SkepError('not-found', 'That filter has been deleted.');
      const name = changes.name ?? stored.name;
      refuseTakenName(name, id);
      store.write(() =>
        db
          .update(savedFilters)
          .set({ ...changes, name })
          .where(which)
          .run(),
      );
    },
    'filters.delete'({ id }) {
      store.write(() => db.delete(savedFilters).where(eq(savedFilters.id, id)).run());
    },
  };
}
