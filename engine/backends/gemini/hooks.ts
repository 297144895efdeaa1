import { z } from 'zod';
import type { PlanStep } from '../../contract/conversation.ts';
import type { AgentSignal } from '../backend.ts';

export const HOOK_EVENTS = ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent'];

const DETAILS = ['command', 'file_path', 'pattern', 'query', 'dir_path', 'agent_name', 'prompt'];
const STATES: Record<string, PlanStep['state']> = { in_progress: 'active', completed: 'done' };

const hook = z.object({
  hook_event_name: z.string(),
  tool_name: z.string().default('a tool'),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
  tool_response: z.object({ llmContent: z.string() }).optional().catch(undefined),
});
const todos = z.array(z.object({ description: z.string(), status: z.string() }));

function resultOf({ tool_name, tool_input, tool_response }: z.output<typeof hook>): AgentSignal[] {
  if (tool_name === 'run_shell_command' && tool_response)
    return [{ type: 'printed', text: tool_response.llmContent.replace(/^Output: /m, '') }];
  const listed = tool_name === 'write_todos' && todos.safeParse(tool_input.todos).data;
  if (!listed) return [];
  const steps = listed
    .filter(({ status }) => status !== 'cancelled')
    .map(({ description, status }): PlanStep => ({ text: description, state: STATES[status] ?? 'pending' }));
  return [{ type: 'plan', steps }];
}

/** Its `turn-ended` is only a claim: the CLI fires the same hook after an error. */
export function readHook(payload: unknown): AgentSignal[] {
  const { data } = hook.safeParse(payload);
  switch (data?.hook_event_name) {
    case 'BeforeAgent':
      return [{ type: 'working' }];
    case 'BeforeTool': {
      const detail = DETAILS.map((name) => data.tool_input[name]).find((value) => typeof value === 'string');
      return [{ type: 'tool', name: data.tool_name, detail: detail ?? '' }];
    }
    case 'AfterTool':
      return [...resultOf(data), { type: 'working' }];
    case 'AfterAgent':
      return [{ type: 'turn-ended', message: null }];
    default:
      return [];
  }
}
