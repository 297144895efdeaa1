import parseDuration from 'parse-duration';
import { z } from 'zod';
import type { AgentSignal, Usage } from '../backend.ts';

export type Refusal = Extract<AgentSignal, { type: 'failed' }>;

/** `isMain` leaves out sub-agents, and the CLI's small requests for routing and summaries. */
export type TelemetryEvent =
  | { type: 'request'; isMain: boolean }
  | { type: 'response'; isMain: boolean; usage: Usage }
  | { type: 'error'; isMain: boolean; refusal: Refusal | null; isAborted: boolean }
  /** The CLI is back at its prompt, for whatever reason. */
  | { type: 'idle' };

/** Google answers a bad key with 400, and a revoked sign-in fails before there is any status. */
const BAD_CREDENTIALS = /API_KEY_INVALID|API key (not valid|expired)|invalid_grant/;
const WAIT = /(?:reset after|retry in|retryDelay\W+)\s*((?:[\d.]+(?:ms|[hms]))+)/i;

const count = z.number().default(0);
const logRecord = z.object({
  attributes: z.object({
    'event.name': z.string(),
    'event.timestamp': z.string(),
    role: z.string().optional(),
    model: z.string().default('unknown'),
    status_code: z.coerce.number().optional().catch(undefined),
    error: z.string().default('').catch(''),
    duration_ms: count,
    input_token_count: count,
    output_token_count: count,
    cached_content_token_count: count,
    thoughts_token_count: count,
    tool_token_count: count,
  }),
});
type Attributes = z.output<typeof logRecord>['attributes'];

function usageOf(facts: Attributes): Usage {
  return {
    key: [facts['event.timestamp'], facts.model, facts.duration_ms, facts.input_token_count].join(' '),
    model: facts.model,
    input: facts.input_token_count - facts.cached_content_token_count + facts.tool_token_count,
    output: facts.output_token_count + facts.thoughts_token_count,
    cacheRead: facts.cached_content_token_count,
    cacheWrite: 0,
  };
}

function refusalOf({ status_code: status, error, role, 'event.timestamp': at }: Attributes): Refusal | null {
  if (status === 401 || BAD_CREDENTIALS.test(error)) return { type: 'failed', cause: 'signed-out' };
  // The small requests go to other models, with quotas of their own, and the CLI does without them.
  if (status !== 429 || role?.startsWith('utility')) return null;
  const wait = parseDuration(WAIT.exec(error)?.[1] ?? '');
  return { type: 'failed', cause: 'limit', ...(wait ? { resetsAt: Date.parse(at) + wait } : {}) };
}

export function readTelemetry(record: unknown): TelemetryEvent | null {
  const facts = logRecord.safeParse(record).data?.attributes;
  const isMain = facts?.role === 'main';
  switch (facts?.['event.name']) {
    case 'gemini_cli.api_request':
      return { type: 'request', isMain };
    case 'gemini_cli.api_response':
      return { type: 'response', isMain, usage: usageOf(facts) };
    case 'gemini_cli.api_error':
      return { type: 'error', isMain, refusal: refusalOf(facts), isAborted: /AbortError/.test(facts.error) };
    case 'gemini_cli.conversation_finished':
      return { type: 'idle' };
    default:
      return null;
  }
}
