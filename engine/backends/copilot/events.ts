import { z } from 'zod';
import type { AgentSignal, Failure, Usage } from '../backend.ts';

const DETAILS = ['command', 'path', 'pattern', 'url', 'description'];
const FAILURES = new Map<string, Failure>([
  ['authentication', 'signed-out'],
  ['rate_limit', 'limit'],
  ['quota', 'limit'],
]);

const count = z.number().default(0);
const usage = z.object({
  model: z.string(),
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
});

/** Events of many types share this, so a field of an unexpected shape is dropped, and the event kept. */
const sessionEvent = z.object({
  id: z.string(),
  type: z.string(),
  /** Set on a sub-agent's events. */
  agentId: z.string().nullish(),
  data: z.object({
    usage: usage.optional().catch(undefined),
    content: z.string().catch(''),
    toolRequests: z.array(z.unknown()).catch([]),
    toolName: z.string().catch('a tool'),
    arguments: z.record(z.string(), z.unknown()).catch({}),
    shellExecution: z.unknown().optional(),
    result: z.object({ content: z.string() }).optional().catch(undefined),
    errorType: z.string().catch(''),
    statusCode: z.number().optional().catch(undefined),
    resolvedByHook: z.boolean().catch(false),
  }),
});

/** One line of the CLI's `events.jsonl`. */
export type SessionEvent = z.output<typeof sessionEvent>;

export function readEvent(record: unknown): SessionEvent | null {
  return sessionEvent.safeParse(record).data ?? null;
}

export function usageOf({ id, type, data: { usage: used } }: SessionEvent): Usage | null {
  if (type !== 'session.usage_record' || !used) return null;
  const {
    model,
    inputTokens,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
  } = used;
  return { key: id, model, input: inputTokens - cacheRead - cacheWrite, output, cacheRead, cacheWrite };
}

export function toolOf({ data }: SessionEvent): AgentSignal {
  const detail = DETAILS.map((name) => data.arguments[name]).find((value) => typeof value === 'string');
  return { type: 'tool', name: data.toolName, detail: detail ?? '' };
}

/** Null for an error that is neither a limit nor a refused key. */
export function failureOf({ data: { errorType, statusCode } }: SessionEvent): Failure | null {
  if (statusCode === 429 || statusCode === 402) return 'limit';
  return FAILURES.get(errorType) ?? null;
}
