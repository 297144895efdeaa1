import { randomBytes } from 'node:crypto';
import { and, eq, inArray, isNotNull } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import { inWords, type Actor, type Authority, type IntentState, type Write } from '../contract/intents.ts';
import { judge, type Verdict } from '../policy/gate.ts';
import { workRulesOf } from '../policy/work-rules.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { record } from './audit.ts';
import { isPaused, isRepoPaused } from './flags.ts';
import type { Ledger } from './ledger.ts';
import { repoById, runById } from './lookup.ts';

export interface Ask {
  write: Write;
  actor: Actor;
  authority: Authority;
  repoId: number;
  itemId: number | null;
  runId: string | null;
}

export const STATE_OF_VERDICT = { allow: 'pending', wait: 'waiting', refuse: 'refused' } as const;

const OPENINGS: Record<IntentState, string> = {
  pending: 'Asked to',
  waiting: 'Waiting to',
  done: 'Done:',
  refused: 'Did not',
  failed: 'Could not',
};

/** The owner's own click needs no reason. */
function grounds(ledger: Ledger, { state, actor, authority, repoId, approvedAt }: Intent): string | null {
  if (state !== 'pending' || actor === 'owner') return null;
  if (approvedAt !== null) return 'You allowed it.';
  if (authority === 'owner') return 'It is part of work that you asked for.';
  return `Level ${workRulesOf(ledger.settings.current, repoById(ledger, repoId).name).level} allows it.`;
}

function recordIntent(ledger: Ledger, intent: Intent): void {
  const { write, state, reason, actor, repoId, itemId, runId } = intent;
  const why = reason ?? grounds(ledger, intent);
  // What is being opened has no number yet.
  const title = write.kind === 'open-issue' || write.kind === 'open-pull' ? `, “${write.title}”` : '';
  const text = [`${OPENINGS[state]} ${inWords(write)}${title}.`, why].filter(Boolean).join(' ');
  record(ledger, { actor, action: `${write.kind}.${state}`, repoId, itemId, runId, text });
}

export function askGate(ledger: Ledger, ask: Ask & { createdAt: number }): Verdict {
  const { level, approvals } = workRulesOf(ledger.settings.current, repoById(ledger, ask.repoId).name);
  return judge(ask, {
    now: ledger.now(),
    level,
    approvals,
    paused: isPaused(ledger.store) || isRepoPaused(ledger.store, ask.repoId),
    item: ask.itemId === null ? null : ledger.facts.factsOf(ask.itemId),
    run: ask.runId === null ? null : runById(ledger, ask.runId),
  });
}

function laneOf(ledger: Ledger, { itemId, runId, repoId }: Ask): string {
  if (itemId === null) return runId === null ? `repo:${repoId}` : `run:${runId}`;
  // An issue and its pull request are one piece of work.
  return `item:${ledger.facts.factsOf(itemId).issue?.id ?? itemId}`;
}

const ABOUT_THE_ITEM: Write['kind'][] = [
  'open-issue',
  'comment',
  'add-label',
  'remove-label',
  'close',
  'reopen',
];

/**
 * A write that waits for a permission may wait for days, so it holds up only its side of the lane: a close stays behind
 * its comment, but not behind a push.
 */
export function sideOf({ lane, write }: Intent): string {
  return `${lane}:${ABOUT_THE_ITEM.includes(write.kind) ? 'item' : 'code'}`;
}

/** The only way to write to a forge: the gate's verdict, the intent and its audit entry are one transaction. */
export function submit(ledger: Ledger, ask: Ask): Intent {
  return ledger.store.write(() => {
    const createdAt = ledger.now();
    const verdict = askGate(ledger, { ...ask, createdAt });
    const intent = ledger.db
      .insert(intents)
      .values({
        ...ask,
        createdAt,
        lane: laneOf(ledger, ask),
        nonce: randomBytes(12).toString('hex'),
        state: STATE_OF_VERDICT[verdict.outcome],
        reason: verdict.outcome === 'allow' ? null : verdict.reason,
      })
      .returning()
      .get();
    recordIntent(ledger, intent);
    return intent;
  });
}

export function intentById({ db }: Ledger, id: number): Intent {
  return db.select().from(intents).where(eq(intents.id, id)).get()!;
}

export function updateIntent(ledger: Ledger, intent: Intent, change: Partial<Intent>): void {
  ledger.store.write(() => {
    const lacks = change.state && change.state !== 'pending' ? { lacks: null } : {};
    const after = ledger.db
      .update(intents)
      .set({ ...change, ...lacks })
      .where(eq(intents.id, intent.id))
      .returning()
      .get();
    if (after.state !== intent.state) recordIntent(ledger, after);
    else if (after.lacks && !intent.lacks) recordIntent(ledger, { ...after, state: 'waiting' });
  });
}

/** The forge answers again, so nothing need sit out the rest of its back-off. */
export function hurryIntents({ db, store }: Ledger, repoId: number): void {
  const late = and(eq(intents.state, 'pending'), eq(intents.repoId, repoId));
  store.write(() => db.update(intents).set({ retryAt: 0 }).where(late).run());
}

/** The writes to these items that wait for a permission. */
export function lackingIntents({ db }: Ledger, itemIds: number[]): Intent[] {
  const lacking = and(
    eq(intents.state, 'pending'),
    isNotNull(intents.lacks),
    inArray(intents.itemId, itemIds),
  );
  return db.select().from(intents).where(lacking).all();
}

/** How long a click waits for its result before it is left to the outbox. */
const ANSWER_PATIENCE_MS = 20_000;

function isLaneStuck({ db, now }: Ledger, asked: Intent): boolean {
  const pending = db
    .select()
    .from(intents)
    .where(and(eq(intents.state, 'pending'), eq(intents.lane, asked.lane)))
    .all();
  return pending.some((intent) =>
    intent.lacks
      ? intent.retryAt > now() && sideOf(intent) === sideOf(asked)
      : intent.failures >= 3 || intent.retryAt - now() > ANSWER_PATIENCE_MS,
  );
}

/** For a click: throws if the write is refused or fails, and returns when it is done or clearly delayed. */
export async function outcomeOf(ledger: Ledger, { id }: Intent): Promise<Intent> {
  const patience = AbortSignal.timeout(ANSWER_PATIENCE_MS);
  let intent = intentById(ledger, id);
  while (intent.state === 'pending' && !isLaneStuck(ledger, intent) && !patience.aborted) {
    await ledger.store.changed([intents], patience);
    intent = intentById(ledger, id);
  }
  if (intent.state === 'refused' || intent.state === 'failed') throw new SkepError('refused', intent.reason!);
  return intent;
}
