import { z } from 'zod';
import type { Failure, Usage, UsageWindow } from '../backend.ts';
import { RecordTail } from '../run-files.ts';

export interface Thread {
  id: string;
  isSubAgent: boolean;
  /** A sub-agent's file opens with a copy of its parent's history, which ends here. */
  firstOwnOrdinal: number;
}

export type ThreadEvent =
  | { type: 'usage'; usage: Usage }
  | { type: 'windows'; windows: UsageWindow[] }
  | { type: 'printed'; text: string }
  | { type: 'started' | 'prompted' | 'interrupted' }
  | { type: 'spawned'; thread: string }
  | { type: 'completed'; message: string | null; failure: Failure | null };

const count = z.int().min(0);
const line = z.object({
  type: z.string(),
  ordinal: z.number().optional(),
  payload: z.looseObject({ type: z.string().optional() }),
});
const meta = z.object({
  id: z.guid(),
  parent_thread_id: z.string().nullish(),
  subagent_history_start_ordinal: z.number().nullish(),
});
const usageRecord = z.object({
  response_id: z.string(),
  model: z.string(),
  usage: z.object({
    input_tokens: count,
    cached_input_tokens: count,
    cache_write_input_tokens: count.default(0),
    output_tokens: count,
  }),
});
const allowance = z
  .object({ used_percent: z.number(), window_minutes: z.number().nullish(), resets_at: z.number().nullish() })
  .nullish();
const rateLimits = z.object({ limit_name: z.string().nullish(), primary: allowance, secondary: allowance });
const item = z.object({
  type: z.string(),
  aggregated_output: z.string().nullish(),
  kind: z.string().nullish(),
  agent_thread_id: z.string().nullish(),
});
const completion = z.object({
  last_agent_message: z.string().nullish(),
  error: z.object({ message: z.string().default(''), codex_error_info: z.unknown().optional() }).nullish(),
});
const withStatus = z.record(z.string(), z.object({ http_status_code: z.number().nullish() }));

const FAILURES = new Map<unknown, Failure>([
  [401, 'signed-out'],
  ['unauthorized', 'signed-out'],
  [429, 'limit'],
  ['usage_limit_exceeded', 'limit'],
  ['rate_limit_exceeded', 'limit'],
]);

function failureOf(info: unknown): Failure {
  const status = Object.values(withStatus.safeParse(info).data ?? {})[0]?.http_status_code;
  return FAILURES.get(status ?? info) ?? 'other';
}

function usageOf(payload: unknown): ThreadEvent | null {
  const { data } = usageRecord.safeParse(payload);
  if (!data) return null;
  const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = data.usage;
  const input = Math.max(0, data.usage.input_tokens - cacheRead - cacheWrite);
  const tokens = { input, output: data.usage.output_tokens, cacheRead, cacheWrite };
  return { type: 'usage', usage: { key: data.response_id, model: data.model, ...tokens } };
}

function lengthOf(minutes: number): string {
  const units = { week: 10_080, day: 1_440, hour: 60 };
  const [unit, size] = Object.entries(units).find(([, size]) => minutes % size === 0) ?? ['minute', 1];
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(minutes / size);
}

function windowsOf(payload: unknown): ThreadEvent | null {
  const { data } = rateLimits.safeParse(payload);
  const windows = (['primary', 'secondary'] as const).flatMap((rank): UsageWindow[] => {
    const window = data?.[rank];
    if (!window) return [];
    const length = window.window_minutes ? lengthOf(window.window_minutes) : rank;
    const name = data.limit_name ? `${data.limit_name}, ${length}` : length;
    const resetsAt = window.resets_at ? window.resets_at * 1000 : null;
    return [{ name, usedPercent: window.used_percent, resetsAt }];
  });
  return windows.length > 0 ? { type: 'windows', windows } : null;
}

function itemEvent(payload: unknown): ThreadEvent | null {
  const { data } = item.safeParse(payload);
  if (data?.type === 'UserMessage') return { type: 'prompted' };
  if (data?.type === 'CommandExecution' && data.aggregated_output)
    return { type: 'printed', text: data.aggregated_output };
  if (data?.type === 'SubAgentActivity' && data.kind === 'started' && data.agent_thread_id)
    return { type: 'spawned', thread: data.agent_thread_id };
  return null;
}

function eventOf({ type, payload }: z.output<typeof line>): ThreadEvent | null {
  if (type === 'token_usage_record') return usageOf(payload);
  switch (type === 'event_msg' && payload.type) {
    case 'task_started':
      return { type: 'started' };
    case 'turn_aborted':
      return { type: 'interrupted' };
    case 'item_completed':
      return itemEvent(payload.item);
    case 'token_count':
      return windowsOf(payload.rate_limits);
    case 'task_complete': {
      const { data } = completion.safeParse(payload);
      const failure = data?.error ? failureOf(data.error.codex_error_info) : null;
      return { type: 'completed', message: data?.last_agent_message ?? null, failure };
    }
    default:
      return null;
  }
}

/** Follows the files in which Codex records a run's conversation, one for each thread. */
export class Rollouts {
  readonly #tail: RecordTail;
  readonly #threads = new Map<string, Thread>();

  constructor(folder: string) {
    this.#tail = new RecordTail(folder, 'sessions/*/*/*/rollout-*.jsonl');
  }

  /** What has happened since the last call. */
  async *read(): AsyncGenerator<{ thread: Thread; event: ThreadEvent }> {
    for await (const { file, record } of this.#tail.read()) {
      const { data } = line.safeParse(record);
      if (!data) continue;
      const thread = this.#threads.get(file);
      if (thread) {
        const event = (data.ordinal ?? Infinity) >= thread.firstOwnOrdinal && eventOf(data);
        if (event) yield { thread, event };
      } else if (data.type === 'session_meta') this.#meet(file, data.payload);
    }
  }

  #meet(file: string, payload: unknown): void {
    const { data } = meta.safeParse(payload);
    if (!data) return;
    const firstOwnOrdinal = data.subagent_history_start_ordinal ?? 0;
    this.#threads.set(file, { id: data.id, isSubAgent: !!data.parent_thread_id, firstOwnOrdinal });
  }
}

export interface History {
  /** The conversation to resume: the latest that holds a prompt. */
  thread: string | null;
  /** A crash may have kept some of it from being counted. */
  usage: Usage[];
}

/** Reads past the earlier turns, so that their endings and errors are not taken for the next one's. */
export async function readHistory(rollouts: Rollouts): Promise<History> {
  const history: History = { thread: null, usage: [] };
  for await (const { thread, event } of rollouts.read()) {
    if (event.type === 'usage') history.usage.push(event.usage);
    if (event.type === 'prompted' && !thread.isSubAgent) history.thread = thread.id;
  }
  return history;
}
