import { z } from 'zod';
import { body, call, view } from './define.ts';

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface PlanStep {
  text: string;
  state: 'pending' | 'active' | 'done';
}

export const ALLOW = 'Allow';
export const DENY = 'Deny';

/** A permission's options are ALLOW and DENY. A question takes one of its options, or any text. */
export interface Ask {
  kind: 'question' | 'permission';
  text: string;
  options: string[];
}

/** How a run is getting on, as its agent reports it. */
export interface Pulse {
  /** The tool call that is under way. */
  tool: string | null;
  activeAt: number | null;
  stalled: boolean;
  /** Null until the backend has reported any use. */
  tokens: number | null;
  /** An estimate in dollars, of the priced use only. */
  cost: number;
  unpricedTokens: number;
  /** The last test summary that the agent saw, or the verify command's result. */
  tests: 'passed' | 'failed' | null;
  files: number | null;
}

/**
 * - `owner`: a message. It is `queued`, then `sending` until the agent's turn starts, then `done`
 * - `agent`: what the agent said at the end of a turn, in Markdown
 * - `skep`: what Skep told the agent, or something that happened to the run
 * - `tool`: one tool call
 * - `ask`: `open` until it has an answer, then `done`. `withdrawn` if it was settled some other way
 */
export interface Message {
  id: number;
  kind: 'owner' | 'agent' | 'skep' | 'tool' | 'ask';
  state: 'queued' | 'sending' | 'open' | 'done' | 'withdrawn';
  text: string;
  ask: Omit<Ask, 'text'> | null;
  answer: string | null;
  at: number;
}

export const runId = z.string().trim().toLowerCase().min(1, 'Name a run by its id');
const text = body.trim().min(1, 'The message is empty');
const message = z.int();
const conversation = { run: runId, limit: z.int().min(1).max(2000).default(200) };

export const conversationCalls = {
  'runs.send': call<{ message: number }>()(
    "Send a run's agent a message. It waits for the end of a turn, and reopens a run that has ended",
    {
      run: runId,
      text: body.trim().default(''),
      lines: z
        .array(
          z.strictObject({
            path: z.string().min(1).max(4096),
            line: z.int().min(1),
            side: z.enum(['old', 'new']).default('new'),
            code: z.string().max(2000).default(''),
            comment: text,
          }),
        )
        .max(100)
        .default([])
        .describe('Comments on lines of the diff'),
    },
  ),
  'runs.messages': call<Message[]>()("Read a run's chat", conversation),
  'messages.edit': call()('Change a queued message', { message, text }),
  'messages.move': call()('Move a queued message one place', { message, by: z.literal([-1, 1]) }),
  'messages.cancel': call()('Take a message out of the queue', { message }),
  'messages.sendNow': call()("Interrupt the agent's turn with a queued message", { message }),
  'messages.answer': call()("Answer an agent's question or permission request", { message, answer: text }),
};

export const conversationViews = {
  /** The last `limit` messages, oldest first, and then the whole queue in its order. */
  conversation: view<Message, { total: number }>()(conversation),
};
