import { glob } from 'node:fs/promises';
import { z } from 'zod';
import type { PlanStep } from '../../contract/conversation.ts';
import { readJson, RecordTail } from '../run-files.ts';
import { stepState } from './hooks.ts';

// What Claude Code writes in its own folder.

export const DEBUG_LOG = 'debug/skep.log';
export const STATUS_FOLDER = 'sessions';

const REFUSAL = /^\S+ \[ERROR\] API error \(attempt (\d+)\/\d+\): (\d{3}) /;

const entry = z.object({
  type: z.string(),
  subtype: z.string().optional(),
  timestamp: z.string().transform(Date.parse),
  quotaLimits: z.object({ resetsAt: z.number() }).optional().catch(undefined),
});
const liveStatus = z.object({ sessionId: z.string(), status: z.string() });
const task = z.object({ id: z.coerce.number(), subject: z.string(), status: stepState });

function transcriptOf(folder: string, sessionId: string): RecordTail {
  return new RecordTail(folder, `projects/*/${sessionId}.jsonl`);
}

export async function hasConversation(folder: string, sessionId: string): Promise<boolean> {
  for await (const { record } of transcriptOf(folder, sessionId).read())
    if (entry.safeParse(record).data?.type === 'user') return true;
  return false;
}

export class Records {
  readonly #folder: string;
  readonly #sessionId: string;
  readonly #transcript: RecordTail;
  readonly #log: RecordTail;

  constructor(folder: string, sessionId: string) {
    this.#folder = folder;
    this.#sessionId = sessionId;
    this.#transcript = transcriptOf(folder, sessionId);
    this.#log = new RecordTail(folder, DEBUG_LOG);
  }

  /** The transcript's entries from that time on, each given once. */
  async entriesSince(time: number): Promise<z.output<typeof entry>[]> {
    const found = [];
    for await (const { record } of this.#transcript.read()) {
      const { data } = entry.safeParse(record);
      if (data && data.timestamp >= time) found.push(data);
    }
    return found;
  }

  /** No hook or event tells of a refused request until all ten retries are spent. The debug log does, at once. */
  async newRefusals(): Promise<{ attempt: number; status: number }[]> {
    const found = [];
    for await (const { line } of this.#log.lines()) {
      const match = REFUSAL.exec(line);
      if (match) found.push({ attempt: Number(match[1]), status: Number(match[2]) });
    }
    return found;
  }

  /** `busy`, `waiting` or `idle`, as `claude agents` lists it. */
  async status(): Promise<string | null> {
    const all = await this.#readAll(`${STATUS_FOLDER}/*.json`, liveStatus);
    return (all.find(({ sessionId }) => sessionId === this.#sessionId) ?? all[0])?.status ?? null;
  }

  async plan(): Promise<PlanStep[]> {
    const tasks = await this.#readAll('tasks/*/*.json', task);
    return tasks.sort((a, b) => a.id - b.id).map(({ subject, status }) => ({ text: subject, state: status }));
  }

  async #readAll<Value>(pattern: string, schema: z.ZodType<Value>): Promise<Value[]> {
    const found: Value[] = [];
    for await (const file of glob(pattern, { cwd: this.#folder })) {
      const { data } = schema.safeParse(await readJson(this.#folder, file));
      if (data) found.push(data);
    }
    return found;
  }
}
