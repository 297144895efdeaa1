import { z } from 'zod';
import type { PlanStep } from '../../contract/conversation.ts';
import type { AgentSignal, Failure } from '../backend.ts';

export const HOOK_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'Stop',
  'StopFailure',
] as const;

const FAILURES = new Map<unknown, Failure>([
  ['rate_limit', 'limit'],
  ['billing_error', 'limit'],
  ['authentication_failed', 'signed-out'],
  ['oauth_org_not_allowed', 'signed-out'],
]);
const FINISHED = ['completed', 'failed', 'killed', 'stopped'];
/** The first of these that a tool's input has says what it is doing. */
const DETAILS = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'plan',
  'skill',
  'subject',
  'description',
];
const SHELLS = ['Bash', 'PowerShell'];

export const hookSchema = z.object({
  hook_event_name: z.enum(HOOK_EVENTS),
  tool_name: z.string().catch('a tool'),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  tool_response: z
    .object({ stdout: z.string(), stderr: z.string().catch('') })
    .nullable()
    .catch(null),
  permission_suggestions: z.array(z.unknown()).nullable().catch(null),
  error: z.string().catch(''),
  last_assistant_message: z.string().catch(''),
  background_tasks: z.array(z.object({ status: z.string().catch('') })).catch([]),
});
export type Hook = z.output<typeof hookSchema>;

export const stepState = z.string().transform((status): PlanStep['state'] => {
  if (status === 'completed') return 'done';
  return status === 'in_progress' ? 'active' : 'pending';
});
const todos = z.array(z.object({ content: z.string(), status: stepState }));

export function detailOf({ tool_input }: Hook): string {
  return DETAILS.map((name) => tool_input[name]).find((value) => typeof value === 'string') ?? '';
}

export function failureOf({ error }: Hook): Failure {
  return FAILURES.get(error) ?? 'other';
}

function resultOf({ tool_name, tool_input, tool_response, error }: Hook): AgentSignal[] {
  if (SHELLS.includes(tool_name))
    return [
      { type: 'printed', text: tool_response ? `${tool_response.stdout}\n${tool_response.stderr}` : error },
    ];
  const listed = tool_name === 'TodoWrite' && todos.safeParse(tool_input.todos).data;
  return listed
    ? [{ type: 'plan', steps: listed.map(({ content, status }) => ({ text: content, state: status })) }]
    : [];
}

/** What a hook says by itself. Permission requests and failures need more than that. */
export function signalsOf(hook: Hook): AgentSignal[] {
  switch (hook.hook_event_name) {
    case 'UserPromptSubmit':
      return [{ type: 'working' }];
    case 'PreToolUse':
      return [{ type: 'tool', name: hook.tool_name.replace(/^mcp__skep__/, ''), detail: detailOf(hook) }];
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return [...resultOf(hook), { type: 'working' }];
    case 'Stop':
      // When background work ends, Claude Code starts another turn by itself.
      return hook.background_tasks.some(({ status }) => !FINISHED.includes(status))
        ? [{ type: 'working', inBackground: true }]
        : [{ type: 'turn-ended', message: hook.last_assistant_message || null }];
    default:
      return [];
  }
}
