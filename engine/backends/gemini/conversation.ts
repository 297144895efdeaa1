import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { RecordTail } from '../run-files.ts';

export const CHATS = '.gemini/tmp/*/chats/session-*.jsonl';

/** What the CLI itself puts in the user's mouth. */
const CONTEXT = /^\s*<(session|hook)_context>/;

/** Less than the minute that the CLI gives a hook. */
const LOADING = { pollMs: 50, mostMs: 50_000 };

const reopened = z.object({ $set: z.object({ sessionId: z.string() }) });
const rewind = z.object({ $rewindTo: z.string() });
const message = z.object({
  id: z.string(),
  type: z.string(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]),
});

interface Entry {
  id: string;
  type: string;
  text: string;
}

export interface Conversation {
  canResume: boolean;
  /** The last prompt, if the CLI took it out of the conversation when the model refused it. */
  forgotten: string | null;
  lastReply: string | null;
  /** Settles once a CLI that was started after this reading has loaded the conversation. */
  loaded(gone: AbortSignal): Promise<void>;
}

function isPrompt({ type, text }: Entry): boolean {
  return type === 'user' && text.trim() !== '' && !CONTEXT.test(text);
}

async function untilReopened(tail: RecordTail, gone: AbortSignal): Promise<void> {
  for (let ms = 0; ms < LOADING.mostMs && !gone.aborted; ms += LOADING.pollMs) {
    for await (const { record } of tail.read()) if (reopened.safeParse(record).success) return;
    await sleep(LOADING.pollMs);
  }
}

/** Replays the CLI's record of a run's conversation, in which a later line can take back earlier ones. */
export async function readConversation(folder: string): Promise<Conversation> {
  const entries: Entry[] = [];
  let takenBack: string | null = null;
  let forgotten: string | null = null;
  const tail = new RecordTail(folder, CHATS);
  for await (const { record } of tail.read()) {
    const target = rewind.safeParse(record).data?.$rewindTo;
    const from = target ? entries.findIndex(({ id }) => id === target) : -1;
    if (from >= 0) takenBack = entries.splice(from).findLast(isPrompt)?.text ?? null;
    const { data } = message.safeParse(record);
    if (!data) continue;
    const { id, type, content } = data;
    const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
    const entry = { id, type, text };
    if (isPrompt(entry)) takenBack = forgotten = null;
    // A prompt that the owner cancelled is taken back too, but with no error.
    if (type === 'error') forgotten = takenBack;
    entries.push(entry);
  }
  const lastReply = entries.findLast(({ type }) => type === 'gemini')?.text || null;
  return {
    canResume: entries.some(isPrompt),
    forgotten,
    lastReply,
    loaded: (gone) => untilReopened(tail, gone),
  };
}
