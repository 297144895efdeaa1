import { and, desc, eq, inArray } from 'drizzle-orm';
import type { Move } from '../contract/decide.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, settingsOfRepo } from '../ledger/lookup.ts';
import { endRun, insertRun } from '../ledger/run-records.ts';
import { assignmentOf } from '../policy/assignment.ts';
import type { Case } from '../policy/decide/case.ts';
import type { Advice } from '../policy/decide/decide.ts';
import { isLive } from '../policy/obstacles.ts';
import { consultations } from '../store/tables/decisions.ts';
import { runs } from '../store/tables/runs.ts';
import { modelTask } from './model-task.ts';
import { fingerprintOf, readSituation } from './read-case.ts';

const ROLE = 'adjudicator';

export interface Consultation {
  advice: Advice;
  run: string | null;
  isThinking: boolean;
}

/** What a model has said about the item as it is now. Only a run that has ended well has an answer. */
export function consultationOn({ db, settings }: Ledger, of: Case): Consultation {
  if (!settings.current.decide.model) return { advice: 'off', run: null, isThinking: false };
  const latest = db
    .select({ run: runs.id, state: runs.state, answer: consultations.answer })
    .from(consultations)
    .innerJoin(runs, eq(runs.id, consultations.runId))
    .where(and(eq(consultations.itemId, of.facts.item.id), eq(consultations.fingerprint, fingerprintOf(of))))
    .orderBy(desc(runs.createdAt))
    .get();
  if (!latest || latest.state === 'stopped') return { advice: 'unheard', run: null, isThinking: false };
  const { run, state, answer } = latest;
  if (isLive(state)) return { advice: 'unheard', run, isThinking: true };
  return { advice: (state === 'done' && answer) || 'silent', run, isThinking: false };
}

export function backendToAsk(ledger: Ledger, itemId: number): { repoId: number; backend: string } {
  const { repoId } = itemById(ledger, itemId);
  const repo = settingsOfRepo(ledger, repoById(ledger, repoId));
  return { repoId, backend: assignmentOf(ledger.settings.current, ROLE, repo).id };
}

/** The run has no item: it must neither take the claim from the item's own run, nor be able to write to the item. */
export function consult(ledger: Ledger, of: Case, offered: Move[]): void {
  const { id: itemId, ref } = of.facts.item;
  const fields = { title: `Decide about ${ref}`, task: modelTask(ledger, of, offered) };
  ledger.store.write(() => {
    const runId = insertRun(
      ledger,
      { ...fields, ...backendToAsk(ledger, itemId), role: ROLE, outcome: 'decision', authority: 'owner' },
      null,
    );
    ledger.db
      .insert(consultations)
      .values({ runId, itemId, offered, fingerprint: fingerprintOf(of) })
      .run();
  });
}

/** An answer about an item that has changed would be dropped, so it is not worth its tokens. */
export function stopMootConsultations(ledger: Ledger): void {
  const live = ledger.db
    .select({ runId: runs.id, itemId: consultations.itemId, fingerprint: consultations.fingerprint })
    .from(runs)
    .crossJoin(consultations)
    .where(and(inArray(runs.state, LIVE_STATES), eq(consultations.runId, runs.id)))
    .all();
  for (const { runId, itemId, fingerprint } of live) {
    if (fingerprintOf(readSituation(ledger, itemId)) !== fingerprint)
      endRun(ledger, runId, 'stopped', 'Stopped, because the item has changed.');
  }
}
