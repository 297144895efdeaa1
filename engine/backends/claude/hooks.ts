import { z } from 'zod';
import type { AgentSignal } from '../backend.ts';

const WORKING_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
export const HOOK_EVENTS = [...WORKING_EVENTS, 'PermissionRequest', 'Elicitation', 'Stop', 'StopFailure'];

const QUESTIONS = new Map([
  ['AskUserQuestion', 'Claude Code has a question for you'],
  ['ExitPlanMode', 'Claude Code wants you to approve its plan'],
]);
const FAILURES = new Map([
  ['rate_limit', 'Claude Code has reached a rate or usage limit'],
  ['authentication_failed', "Claude Code's sign-in or key was refused"],
  ['billing_error', 'Claude Code reports a problem with billing or credit'],
  ['server_error', "Claude Code's model is not answering"],
]);
const FINISHED = ['completed', 'failed', 'killed', 'stopped'];

const hook = z.object({
  hook_event_name: z.string(),
  tool_name: z.string().nullish(),
  error: z.unknown().optional(),
  last_assistant_message: z.string().nullish(),
  background_tasks: z.array(z.object({ status: z.string().nullish() })).nullish(),
});

export function readHook(payload: unknown): AgentSignal | null {
  const { data } = hook.safeParse(payload);
  if (!data) return null;
  // The payload comes from inside the sandbox, and the reason goes into a notification.
  const tool = /^[\w-]{1,80}$/.test(data.tool_name ?? '') ? data.tool_name! : 'a tool';
  switch (data.hook_event_name) {
    case 'Stop':
      // When background work ends, Claude Code starts another turn by itself.
      return data.background_tasks?.some((task) => !FINISHED.includes(task.status ?? ''))
        ? { type: 'working', inBackground: true }
        : { type: 'turn-ended', message: data.last_assistant_message || null };
    case 'StopFailure':
      return {
        type: 'waiting',
        reason:
          (typeof data.error === 'string' && FAILURES.get(data.error)) ||
          'Claude Code stopped on an error from its model',
      };
    case 'PermissionRequest':
      return {
        type: 'waiting',
        reason: QUESTIONS.get(tool) ?? `Claude Code asks for permission to use ${tool}`,
      };
    case 'Elicitation':
      return { type: 'waiting', reason: 'Claude Code has a question for you' };
    default:
      return WORKING_EVENTS.includes(data.hook_event_name) ? { type: 'working' } : null;
  }
}
