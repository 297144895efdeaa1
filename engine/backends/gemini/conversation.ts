import { z } from 'zod';
import { RecordTail } from '../run-files.ts';

export const CHATS = '.gemini/tmp/*/chats/session-*.jsonl';

/** What the CLI itself puts in the user's mouth. */
const CONTEXT = /^\s*<(session|hook)_context>/;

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
}

function isPrompt({ type, text }: Entry): boolean {
  return type === 'user' && text.trim() !== '' && !CONTEXT.test(text);
}

/** Replays the CLI's record of a run's conversation, in which a later line can take back earlier ones. */
export async function readConversation(folder: string): Promise<Conversation> {
  const entries: Entry[] = [];
  let takenBack: string | null = null;
  let forgotten: string | null = null;
  for await (const { record } of new RecordTail(folder, CHATS).read()) {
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
  return { canResume: entries.some(isPrompt), forgotten, lastReply };
}
