import { z } from 'zod';
import type { PlanStep } from '../../contract/conversation.ts';
import type { AgentSignal } from '../backend.ts';

/** All else is in the CLI's events, which a repository's settings cannot switch off. */
export const HOOKS = {
  // The events tell of a 429 only after minutes of retries.
  errorOccurred: [{ type: 'command', bash: 'skep-hook error', powershell: 'skep-hook error' }],
  // Its to-do list is a database that the agent can write, so that is opened only inside the sandbox.
  postToolUse: [
    {
      type: 'command',
      matcher: 'sql',
      bash: 'ELECTRON_RUN_AS_NODE=1 "$SKEP_RUNTIME" "$SKEP_PLAN_SCRIPT" | skep-hook plan',
    },
  ],
};

/** The hook has no status, only the provider's own error object. */
const LIMIT = /"(code|type)":\s*"?(429\b|\w*rate_limit|insufficient_quota|quota_exceeded)/;
const STATES: Record<string, PlanStep['state']> = { in_progress: 'active', done: 'done' };

const modelError = z.object({
  errorContext: z.literal('model_call'),
  error: z.object({ message: z.string() }),
});
const plan = z.object({ todos: z.array(z.object({ title: z.string(), status: z.string().nullable() })) });

export function readHook(channel: string, payload: unknown): AgentSignal | null {
  if (channel === 'error') {
    const message = modelError.safeParse(payload).data?.error.message ?? '';
    return LIMIT.test(message) ? { type: 'failed', cause: 'limit' } : null;
  }
  const todos = plan.safeParse(payload).data?.todos;
  if (!todos) return null;
  const steps = todos.map(({ title, status }): PlanStep => ({
    text: title,
    state: STATES[status ?? ''] ?? 'pending',
  }));
  return { type: 'plan', steps };
}
