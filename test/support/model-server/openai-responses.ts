import { sendJson, startEvents, type Dialect, type Protocol, type ToolCall } from './protocol.ts';

type Content = string | { text?: string }[];

interface Tool {
  name?: string;
  type: string;
  tools?: Tool[];
}

interface Body {
  model: string;
  input: { role?: string; content?: Content; output?: Content; tools?: Tool[] }[];
  tools?: Tool[];
  text?: { format?: object };
}

const textOf = (content: Content | undefined) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('\n');

const namesOf = (tools: Tool[] = []): string[] =>
  tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));

/** A name such as `collaboration.spawn_agent` is that of a tool in a namespace. */
function callItem(id: string, { name: path, input }: ToolCall) {
  const [name, namespace] = path.split('.').reverse();
  const common = { call_id: `call_${id}`, name, namespace, status: 'completed' };
  return typeof input === 'string'
    ? { ...common, type: 'custom_tool_call', id: `ctc_${id}`, input }
    : { ...common, type: 'function_call', id: `fc_${id}`, arguments: JSON.stringify(input) };
}

/** How ChatGPT reports one of a subscription's allowances. */
function windowHeaders(rank: 'primary' | 'secondary', used: number, minutes: number, resetsAt: number) {
  return {
    [`x-codex-${rank}-used-percent`]: String(used),
    [`x-codex-${rank}-window-minutes`]: String(minutes),
    [`x-codex-${rank}-reset-at`]: String(Math.ceil(resetsAt / 1000)),
  };
}

export const openAiResponses: Protocol = {
  hasCacheWrites: true,

  read({ method, path, body }) {
    if (method !== 'POST' || path !== '/v1/responses') return null;
    const { model, input, tools } = body as Body;
    const words = (isOwn: boolean) =>
      input
        .filter(({ role }) => (role === 'assistant') === isOwn)
        .map(({ content, output }) => textOf(content ?? output))
        .join('\n');
    const names = [tools, ...input.map((item) => item.tools)].flatMap(namesOf);
    return { model, tools: names, heard: words(false), said: words(true) };
  },

  answer(response, { id, text, call, tokens }, { model }) {
    const content = [{ type: 'output_text', text, annotations: [] }];
    const output = [
      ...(text
        ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }]
        : []),
      ...(call ? [callItem(id, call)] : []),
    ];
    const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: tokens.output >> 2 },
      total_tokens: input + tokens.output,
    };
    const common = { id: `resp_${id}`, object: 'response', model };
    const sendEvent = startEvents(response);
    const send = (type: string, data: object) => sendEvent({ type, ...data }, type);
    send('response.created', { response: { ...common, status: 'in_progress' } });
    output.forEach((item, index) => send('response.output_item.done', { output_index: index, item }));
    send('response.completed', { response: { ...common, status: 'completed', output, usage } });
    response.end();
  },

  /** A 429 with a known end is a subscription's usage limit, and one without is an API key's rate limit. */
  refuse(response, { status, resetsAt }) {
    const message = 'Scripted failure';
    if (status !== 429 || !resetsAt) {
      const code = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' }[status] ?? null;
      return sendJson(response, status, { error: { type: 'invalid_request_error', code, message } });
    }
    response.setHeaders(new Map(Object.entries(windowHeaders('primary', 100, 300, resetsAt))));
    const error = { type: 'usage_limit_reached', message, resets_at: Math.ceil(resetsAt / 1000) };
    sendJson(response, status, { error });
  },
};

/** Codex's current models call every tool from JavaScript. */
export const codexCall = (tool: string, input: unknown) => ({
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const codexDialect: Dialect = {
  protocol: openAiResponses,
  shell: (cmd) => codexCall('exec_command', { cmd }),
  skepTool: (name, input) => codexCall(`mcp__skep__${name}`, input),
  // Only the request for a title asks for its answer in a set form.
  sideAnswer: ({ body }) => ((body as Body).text?.format ? '{"title":"Scripted task"}' : null),
};
