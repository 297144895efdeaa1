import type { Dialect, ModelRequest, Refusal, ToolCall } from './protocol.ts';

/** `say` alone ends the turn. `headers` are added to the response. */
export type ModelReply = { headers?: Record<string, string> } & (
  | { say: string }
  | { shell: string; say?: string }
  /** Calls one of Skep's tools, such as `describe_change`. */
  | { skep: string; input: Record<string, unknown>; say?: string }
  /** Calls one of the CLI's own tools, by its own name. */
  | { tool: string; input: ToolCall['input']; say?: string }
  /** Refuses this request, and every later one until `resetsAt` or until `relent` is called, unless `once`. */
  | (Refusal & { once?: true })
);

export type ModelStep =
  | ModelReply
  /** The request stays open until the promise settles. */
  | ((request: ModelRequest) => ModelReply | Promise<ModelReply>)
  /** Keeps the turn going with short shell commands until the model has heard this, as when the user types it. */
  | { waitFor: string };

export function callOf(reply: ModelReply, dialect: Dialect, request: ModelRequest): ToolCall | null {
  if ('shell' in reply) return dialect.shell(reply.shell, request);
  if ('skep' in reply) return dialect.skepTool(reply.skep, reply.input, request);
  return 'tool' in reply ? { name: reply.tool, input: reply.input } : null;
}

export async function takeReply(steps: ModelStep[], request: ModelRequest): Promise<ModelReply> {
  const step = steps[0] ?? { say: 'The script has ended.' };
  // Typed text joins a running turn only after a tool call.
  if ('waitFor' in step && !request.heard.includes(step.waitFor)) return { shell: 'sleep 0.5' };
  steps.shift();
  if ('waitFor' in step) return takeReply(steps, request);
  return typeof step === 'function' ? step(request) : step;
}
