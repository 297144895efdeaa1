import { sendJson, startEvents, type Dialect, type Protocol } from './protocol.ts';

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
}

interface Body {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: { name: string }[];
  stream?: boolean;
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function textOf(content: string | Block[] | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n');
}

export const anthropicMessages: Protocol = {
  hasCacheWrites: true,

  utility: ({ path, body }) =>
    path === '/v1/messages/count_tokens' ? { input_tokens: JSON.stringify(body).length >> 2 } : null,

  read({ path, body }) {
    if (path !== '/v1/messages') return null;
    const { model, messages, tools = [] } = body as Body;
    const words = (isOwn: boolean) =>
      messages
        .filter(({ role }) => (role === 'assistant') === isOwn)
        .map(({ content }) => textOf(content))
        .join('\n');
    return { model, tools: tools.map(({ name }) => name), heard: words(false), said: words(true) };
  },

  answer(response, { id, text, call, tokens }, { model, body }) {
    const content = [
      ...(text ? [{ type: 'text', text }] : []),
      ...(call ? [{ type: 'tool_use', id: `toolu_${id}`, ...call }] : []),
    ];
    const ending = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
    const usage = {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
      cache_creation: { ephemeral_5m_input_tokens: tokens.cacheWrite, ephemeral_1h_input_tokens: 0 },
    };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model };
    response.setHeader('request-id', `req_${id}`);
    if (!(body as Body).stream) return sendJson(response, 200, { ...message, content, usage, ...ending });

    const sendEvent = startEvents(response);
    const send = (type: string, data = {}) => sendEvent({ type, ...data }, type);
    // As in the real service, the output count is known only at the end.
    send('message_start', {
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    });
    content.forEach((block, index) => {
      const [empty, delta] =
        'text' in block
          ? [{ text: '' }, { type: 'text_delta', text: block.text }]
          : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
      send('content_block_start', { index, content_block: { ...block, ...empty } });
      send('content_block_delta', { index, delta });
      send('content_block_stop', { index });
    });
    send('message_delta', { delta: ending, usage });
    send('message_stop');
    response.end();
  },

  refuse(response, { status, resetsAt }) {
    if (resetsAt) response.setHeader('anthropic-ratelimit-requests-reset', new Date(resetsAt).toISOString());
    const error = { type: ERROR_TYPES[status] ?? 'api_error', message: 'Scripted failure' };
    sendJson(response, status, { type: 'error', error });
  },
};

export const claudeDialect: Dialect = {
  protocol: anthropicMessages,
  shell: (command) => ({ name: 'Bash', input: { command } }),
  skepTool: (name, input) => ({ name: `mcp__skep__${name}`, input }),
};
