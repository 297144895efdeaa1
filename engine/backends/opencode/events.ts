import { attempt } from 'es-toolkit';
import { z } from 'zod';
import type { PlanStep } from '../../contract/conversation.ts';
import type { AgentSignal } from '../backend.ts';

const count = z.number().nonnegative();
const sessionID = z.string();
const DETAILS = ['command', 'filePath', 'pattern', 'url', 'description'];
const STEP_STATES: Record<string, PlanStep['state']> = { in_progress: 'active', completed: 'done' };

const refusal = z.object({
  statusCode: z.number().optional(),
  responseHeaders: z.object({ 'retry-after': z.string().optional() }).optional(),
  responseBody: z.string().optional(),
});
const error = z.object({ name: z.string(), data: refusal.catch({}) });

const step = z.object({
  type: z.literal('step-finish'),
  id: z.string(),
  messageID: z.string(),
  tokens: z.object({
    input: count,
    output: count,
    reasoning: count,
    cache: z.object({ read: count, write: count }),
  }),
});
const part = z.discriminatedUnion('type', [
  step,
  z.object({ type: z.literal('text'), messageID: z.string(), text: z.string() }),
  z.object({ type: z.literal('tool'), tool: z.string(), state: z.object({ output: z.string().optional() }) }),
]);
const answer = z.object({
  id: z.string(),
  sessionID,
  modelID: z.string(),
  finish: z.string().optional(),
  error: error.optional(),
});
const todo = z.object({ content: z.string(), status: z.string() });

function eventOf<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{
  type: z.ZodLiteral<Type>;
  properties: z.ZodObject<Shape>;
  refusal: z.ZodNullable<typeof refusal>;
}> {
  return z.object({ type: z.literal(type), properties: z.object(shape), refusal: refusal.nullable() });
}

/** OpenCode's own events. The plugin adds `refusal`, if the latest request to a model was refused. */
export const event = z.discriminatedUnion('type', [
  eventOf('session.status', { sessionID, status: z.object({ type: z.string() }) }),
  eventOf('session.error', { sessionID, error }),
  eventOf('message.updated', { info: answer }),
  eventOf('message.part.updated', { part }),
  eventOf('todo.updated', { sessionID, todos: z.array(todo) }),
  eventOf('permission.asked', {}),
  eventOf('permission.replied', {}),
]);
export const earlierSteps = z.array(z.object({ part: step, model: z.string() }));
export const toolCall = z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()).catch({}) });

export type Event = z.output<typeof event>;
export type Answer = z.output<typeof answer>;
export type Part = z.output<typeof part>;
export type Refusal = z.output<typeof refusal>;
export type SessionError = z.output<typeof error>;

export function usageSignal({ id, tokens }: z.output<typeof step>, model: string): AgentSignal {
  const { input, output, reasoning, cache } = tokens;
  const counts = { input, output: output + reasoning, cacheRead: cache.read, cacheWrite: cache.write };
  return { type: 'usage', usage: { key: id, model, ...counts } };
}

export function toolSignal({ tool, args }: z.output<typeof toolCall>): AgentSignal {
  const detail = DETAILS.map((name) => args[name]).find((value) => typeof value === 'string');
  return { type: 'tool', name: tool, detail: detail ?? '' };
}

export function planSignal(todos: z.output<typeof todo>[]): AgentSignal {
  const steps = todos
    .filter(({ status }) => status !== 'cancelled')
    .map(({ content, status }) => ({ text: content, state: STEP_STATES[status] ?? 'pending' }));
  return { type: 'plan', steps };
}

/** A ChatGPT subscription gives the end of its limit in the body. */
const subscriptionLimit = z.object({ error: z.object({ resets_at: z.number() }) });

function resetTime({ responseHeaders, responseBody = '' }: Refusal): number | undefined {
  const stated = subscriptionLimit.safeParse(attempt(() => JSON.parse(responseBody) as unknown)[1]);
  if (stated.success) return stated.data.error.resets_at * 1000;
  const after = responseHeaders?.['retry-after'] ?? '';
  return (
    (/^\d+(\.\d+)?$/.test(after) ? Math.ceil(Date.now() + Number(after) * 1000) : Date.parse(after)) ||
    undefined
  );
}

/** Null for a refusal that a retry may get past. OpenRouter answers 402 when its credit is spent. */
export function refusalSignal(refused: Refusal | null): AgentSignal | null {
  if (refused?.statusCode === 401) return { type: 'failed', cause: 'signed-out' };
  if (refused?.statusCode !== 429 && refused?.statusCode !== 402) return null;
  return { type: 'failed', cause: 'limit', resetsAt: resetTime(refused) };
}
