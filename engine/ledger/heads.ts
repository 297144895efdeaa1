import { and, eq } from 'drizzle-orm';
import { isDeepStrictEqual } from 'node:util';
import { items, standings } from '../store/tables/items.ts';
import { bases, heads, trials, type Base, type Head } from '../store/tables/merging.ts';
import type { Todo } from '../contract/stages.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

export function findHead({ db }: Ledger, itemId: number, sha: string): Head | undefined {
  return db
    .select()
    .from(heads)
    .where(and(eq(heads.itemId, itemId), eq(heads.sha, sha)))
    .get();
}

export function updateHead({ db, store }: Ledger, itemId: number, sha: string, change: Partial<Head>): void {
  store.write(() =>
    db
      .update(heads)
      .set(change)
      .where(and(eq(heads.itemId, itemId), eq(heads.sha, sha)))
      .run(),
  );
}

export function findBase({ db }: Ledger, repoId: number, branch: string): Base | undefined {
  return db
    .select()
    .from(bases)
    .where(and(eq(bases.repoId, repoId), eq(bases.branch, branch)))
    .get();
}

/** A base is a fact of every pull request into it. A new one needs `sha`, `tree` and `checks`. */
export function updateBase(ledger: Ledger, repoId: number, branch: string, change: Partial<Base>): void {
  const { db, store } = ledger;
  const known = findBase(ledger, repoId, branch);
  const row = { ...known, ...change, repoId, branch } as Base;
  if (isDeepStrictEqual(row, known)) return;
  store.write(() => {
    db.insert(bases)
      .values(row)
      .onConflictDoUpdate({ target: [bases.repoId, bases.branch], set: row })
      .run();
    const open = and(eq(items.repoId, repoId), eq(items.state, 'open'), eq(items.kind, 'pr'));
    for (const { id } of db.select({ id: items.id }).from(items).where(open).all()) store.touchItem(id);
  });
}

export function forgetFailedTrials({ db, store }: Ledger, repoId: number): void {
  const failed = and(eq(trials.repoId, repoId), eq(trials.passed, false), eq(trials.counts, true));
  store.write(() => db.update(trials).set({ counts: false }).where(failed).run());
}

/** The pull requests for which the derivation says that this is Skep's next move, oldest first. */
export function pullsToDo({ db }: Ledger, todo: Todo): { id: number; repoId: number; since: number }[] {
  return db
    .select({ id: standings.id, repoId: standings.repoId, since: standings.since })
    .from(standings)
    .innerJoin(repos, and(eq(repos.id, standings.repoId), eq(repos.active, true)))
    .where(eq(standings.todo, todo))
    .orderBy(standings.id)
    .all();
}
