import { randomBytes, randomUUID } from 'node:crypto';
import { and, desc, eq, inArray } from 'drizzle-orm';
import type { Actor } from '../contract/intents.ts';
import type { RunState } from '../contract/runs.ts';
import { scheduleTicks } from '../store/tables/agents.ts';
import type { Item } from '../store/tables/items.ts';
import { runs, type Run, type RunChange } from '../store/tables/runs.ts';
import { record } from './audit.ts';
import type { Ledger } from './ledger.ts';
import { addMessage, moveMessages } from './messages.ts';
import { recordNews } from './news.ts';

export interface RunEvent {
  action: string;
  text: string;
  actor?: Actor;
}

/** Changes a run and, in the same transaction, says so in its history. */
export function updateRun(ledger: Ledger, id: string, change: RunChange, event?: RunEvent): Run {
  return ledger.store.write(() => {
    const run = ledger.db.update(runs).set(change).where(eq(runs.id, id)).returning().get();
    if (run.adopts !== null) ledger.store.touchItem(run.adopts);
    if (event) recordRunEvent(ledger, run, event);
    return run;
  });
}

export function recordRunEvent(ledger: Ledger, run: Run, { action, text, actor = 'skep' }: RunEvent): void {
  record(ledger, {
    actor,
    action: `run.${action}`,
    repoId: run.repoId,
    itemId: run.itemId,
    runId: run.id,
    text,
  });
}

/** For what moves no work, such as a look at a workspace. It must not read as the latest thing done about the item. */
export function recordRunAside(ledger: Ledger, run: Run, event: RunEvent): void {
  recordRunEvent(ledger, { ...run, itemId: null }, event);
}

/** Nothing waits for an answer afterwards. A stop also takes back the messages that were still to go. */
export function endRun(
  ledger: Ledger,
  runId: string,
  state: 'done' | 'failed' | 'stopped',
  why: string,
  { change = {}, actor }: { change?: RunChange; actor?: Actor } = {},
): void {
  ledger.store.write(() => {
    const ended = { ...change, state, why, waitsFor: null, blocker: null, endedAt: ledger.now() };
    const { repoId, role } = updateRun(ledger, runId, ended, { actor, action: state, text: why });
    // A review is a step on a pull request's way, and what follows from it is told anyway.
    if (state === 'done' && role !== 'reviewer')
      recordNews(ledger, { kind: 'finished', repoId, runId, at: ended.endedAt });
    moveMessages(ledger, runId, 'open', 'withdrawn');
    for (const unsent of state === 'stopped' ? (['queued', 'sending'] as const) : [])
      moveMessages(ledger, runId, unsent, 'withdrawn');
    addMessage(ledger, runId, { kind: 'skep', text: why });
  });
}

export function lastRunOf(
  { db }: Ledger,
  repoId: number,
  recipe: string,
  states: readonly RunState[],
): Run | undefined {
  return db
    .select()
    .from(runs)
    .where(and(eq(runs.repoId, repoId), eq(runs.recipe, recipe), inArray(runs.state, states)))
    .orderBy(desc(runs.createdAt))
    .get();
}

type NewRun = Pick<Run, 'repoId' | 'role' | 'backend' | 'authority'> & RunChange;

export function newRunId(): string {
  return randomBytes(5).toString('hex');
}

/** Storing the run is the claim. Without an issue, it needs a title. */
export function insertRun(
  ledger: Ledger,
  { id = newRunId(), ...fields }: NewRun,
  issue: Item | null,
): string {
  const row = {
    id,
    itemId: issue?.id,
    title: issue?.title ?? '',
    branch: `skep/${issue?.number ?? 'task'}-${id}`,
    state: 'queued' as const,
    step: 'prepare' as const,
    why: 'Starting.',
    sessionId: randomUUID(),
    createdAt: ledger.now(),
    ...fields,
  };
  ledger.store.write(() => {
    const run = ledger.db.insert(runs).values(row).returning().get();
    if (run.adopts !== null) ledger.store.touchItem(run.adopts);
    const isClick = run.authority === 'owner' && fields.startReason === undefined;
    recordRunEvent(ledger, run, {
      actor: isClick ? 'owner' : 'skep',
      action: 'claimed',
      text: `Started run ${id}.${isClick ? '' : ` ${run.startReason}`}`,
    });
  });
  return id;
}

/** What happened when a scheduled recipe or a survey was due. */
export function recordTick(
  { db, store, now }: Ledger,
  due: Omit<typeof scheduleTicks.$inferSelect, 'at'>,
): void {
  const tick = { ...due, at: now() };
  const target = [scheduleTicks.repoId, scheduleTicks.recipe];
  store.write(() => db.insert(scheduleTicks).values(tick).onConflictDoUpdate({ target, set: tick }).run());
}
