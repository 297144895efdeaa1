import { and, desc, eq, inArray, max } from 'drizzle-orm';
import type { Ask, Message } from '../contract/conversation.ts';
import { messages, type StoredMessage } from '../store/tables/conversation.ts';
import type { Ledger } from './ledger.ts';

type Change = Partial<typeof messages.$inferInsert>;

function nextPlace({ db }: Ledger, runId: string): number {
  const last = db
    .select({ place: max(messages.place) })
    .from(messages)
    .where(eq(messages.runId, runId))
    .get();
  return (last?.place ?? 0) + 1;
}

export function addMessage(
  ledger: Ledger,
  runId: string,
  message: Pick<Message, 'kind' | 'text'> & Change,
): StoredMessage {
  const row = {
    state: 'done' as const,
    ...message,
    runId,
    at: ledger.now(),
    place: nextPlace(ledger, runId),
  };
  return ledger.store.write(() => ledger.db.insert(messages).values(row).returning().get());
}

export function addAsk(ledger: Ledger, runId: string, { text, ...ask }: Ask): StoredMessage {
  return addMessage(ledger, runId, { kind: 'ask', state: 'open', text, ask });
}

export function messagesIn({ db }: Ledger, runId: string, ...states: Message['state'][]): StoredMessage[] {
  return db
    .select()
    .from(messages)
    .where(and(eq(messages.runId, runId), inArray(messages.state, states)))
    .orderBy(messages.place)
    .all();
}

export function lastSaid({ db }: Ledger, runId: string): string | null {
  const said = and(eq(messages.runId, runId), eq(messages.kind, 'agent'));
  return db.select().from(messages).where(said).orderBy(desc(messages.place)).get()?.text ?? null;
}

export function updateMessage({ db, store }: Ledger, id: number, change: Change): void {
  store.write(() => db.update(messages).set(change).where(eq(messages.id, id)).run());
}

/** A message that leaves the queue takes its place after what was said while it waited. */
export function dequeue(ledger: Ledger, { id, runId }: StoredMessage, state: 'sending' | 'withdrawn'): void {
  updateMessage(ledger, id, { state, place: nextPlace(ledger, runId), at: ledger.now() });
}

export function moveMessages(
  ledger: Ledger,
  runId: string,
  from: Message['state'],
  to: Message['state'],
): void {
  ledger.store.write(() => {
    for (const { id } of messagesIn(ledger, runId, from)) updateMessage(ledger, id, { state: to });
  });
}
