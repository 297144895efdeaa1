import { and, eq, inArray } from 'drizzle-orm';
import type { ModelAnswer } from '../contract/decide.ts';
import { SkepError } from '../contract/errors.ts';
import { itemRef } from '../contract/references.ts';
import { flawOf, LEAVE } from '../policy/decide/decide.ts';
import { consultations, decisions, type StoredDecision } from '../store/tables/decisions.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Ledger } from './ledger.ts';

export interface IneffectiveDecision {
  id: number;
  itemId: number;
  repoId: number;
  ref: string;
  title: string;
  why: string;
}

/** An item has at most one such decision. */
export const IS_OPEN = inArray(decisions.state, ['waiting', 'ineffective']);

export function openDecisionOn({ db }: Ledger, itemId: number): StoredDecision | undefined {
  return db
    .select()
    .from(decisions)
    .where(and(eq(decisions.itemId, itemId), IS_OPEN))
    .get();
}

export function updateDecision({ db, store }: Ledger, id: number, change: Partial<StoredDecision>): void {
  store.write(() => db.update(decisions).set(change).where(eq(decisions.id, id)).run());
}

/** A write that is late says more than the standing, which takes it for granted. */
export function whereItStands({ db, facts }: Ledger, itemId: number): string {
  const late = facts.factsOf(itemId).item.outgoing.find(({ reason }) => reason !== null);
  return late?.reason ?? db.select().from(standings).where(eq(standings.id, itemId)).get()!.standing.why;
}

export function whyIneffective(ledger: Ledger, { did, targetId }: StoredDecision): string {
  return `Skep decided to ${did}, but that has not taken effect. ${whereItStands(ledger, targetId)}`;
}

/** Delegated decisions that have had no effect, for as long as their items stay where they are. */
export function ineffectiveDecisions(ledger: Ledger): IneffectiveDecision[] {
  return ledger.db
    .select({ made: decisions, repoId: repos.id, repo: repos.name, number: items.number, title: items.title })
    .from(decisions)
    .crossJoin(items)
    .innerJoin(repos, and(eq(repos.id, items.repoId), eq(repos.active, true)))
    .where(and(eq(decisions.state, 'ineffective'), eq(items.id, decisions.itemId)))
    .all()
    .map(({ made, repoId, repo, number, title }) => ({
      id: made.id,
      itemId: made.itemId,
      repoId,
      ref: itemRef(repo, number),
      title,
      why: whyIneffective(ledger, made),
    }));
}

/** An answer that does not fit is kept too, for the note on it. The model is told, so that it can give another. */
export function storeAnswer({ db, store }: Ledger, runId: string, answer: ModelAnswer): void {
  const [asked] = store.write(() =>
    db.update(consultations).set({ answer }).where(eq(consultations.runId, runId)).returning().all(),
  );
  if (!asked) throw new SkepError('refused', 'This run was not asked for a decision.');
  const flaw = flawOf(answer, asked.offered);
  if (flaw) throw new SkepError('invalid', `${flaw} The moves are: ${[...asked.offered, LEAVE].join(', ')}.`);
}
