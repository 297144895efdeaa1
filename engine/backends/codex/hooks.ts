import { z } from 'zod';
import type { AgentSignal } from '../backend.ts';

export const HOOK_CHANNEL = 'codex';
/** Rollout files tell of a tool call only once it is over. All else comes from them. */
export const HOOK_EVENTS = ['PreToolUse', 'PostToolUse', 'PermissionRequest'];

const STEP_STATES = { pending: 'pending', in_progress: 'active', completed: 'done' } as const;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;

const hook = z.object({
  hook_event_name: z.string(),
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()).catch({}),
});
const plan = z.array(z.object({ step: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) }));

function detailOf(tool: string, input: Record<string, unknown>): string {
  const detail =
    [input.command, input.path, input.task_name].find((value) => typeof value === 'string') ?? '';
  if (tool !== 'apply_patch') return detail;
  return Array.from(detail.matchAll(PATCHED_FILE), ([, file]) => file).join(', ');
}

export function readHook(payload: unknown): AgentSignal | null {
  const { data } = hook.safeParse(payload);
  if (!data) return null;
  const { tool_name: name, tool_input: input } = data;
  switch (data.hook_event_name) {
    case 'PreToolUse': {
      const steps = name === 'update_plan' && plan.safeParse(input.plan).data;
      if (!steps) return { type: 'tool', name, detail: detailOf(name, input) };
      return {
        type: 'plan',
        steps: steps.map(({ step, status }) => ({ text: step, state: STEP_STATES[status] })),
      };
    }
    case 'PostToolUse':
      return { type: 'working' };
    case 'PermissionRequest':
      // Only once the owner has turned approvals on in the terminal, so that is where they expect to answer.
      return { type: 'waiting', reason: 'Codex asks for permission in its terminal.' };
    default:
      return null;
  }
}
