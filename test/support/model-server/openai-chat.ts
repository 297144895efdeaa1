import { sendJson, startEvents, type Dialect, type Protocol } from './protocol.ts';

interface Body {
  model: string;
  messages: { role: string; content?: string | { text?: string }[] | null }[];
  tools?: { function: { name: string } }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
}

const ERROR_CODES: Record<number, string> = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' };

/** OpenAI's Chat Completions, which is also what Ollama, vLLM, LiteLLM and OpenRouter speak. */
export const openAiChat: Protocol = {
  hasCacheWrites: false,

  read({ path, body }) {
    if (!path.endsWith('/v1/chat/completions')) return null;
    const { model, messages, tools = [] } = body as Body;
    const words = (roles: string[]) =>
      messages
        .filter(({ role }) => roles.includes(role))
        .flatMap(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text) : content))
        .join('\n');
    const names = tools.map((tool) => tool.function.name);
    return { model, tools: names, heard: words(['user', 'tool']), said: words(['assistant']) };
  },

  answer(response, { id, text, call, tokens }, { model, body }) {
    const { stream, stream_options } = body as Body;
    const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
    const finish_reason = call ? 'tool_calls' : 'stop';
    const toolCall = call && {
      id: `call_${id}`,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    };
    const prompt_tokens = tokens.input + tokens.cacheRead;
    const usage = {
      prompt_tokens,
      completion_tokens: tokens.output,
      total_tokens: prompt_tokens + tokens.output,
      prompt_tokens_details: { cached_tokens: tokens.cacheRead },
      completion_tokens_details: { reasoning_tokens: tokens.output >> 2 },
    };
    if (!stream) {
      const message = { role: 'assistant', content: text, ...(toolCall && { tool_calls: [toolCall] }) };
      const choices = [{ index: 0, message, finish_reason }];
      return sendJson(response, 200, { ...head, object: 'chat.completion', choices, usage });
    }

    const sendEvent = startEvents(response);
    const send = (data: object) => sendEvent({ ...head, object: 'chat.completion.chunk', ...data });
    const sendDelta = (delta: object, reason: string | null = null) =>
      send({ choices: [{ index: 0, delta, finish_reason: reason }] });
    sendDelta({ role: 'assistant', content: text ?? '' });
    if (toolCall) sendDelta({ tool_calls: [{ index: 0, ...toolCall }] });
    sendDelta({}, finish_reason);
    // As in the real service, a stream has no counts unless the client asks for them.
    if (stream_options?.include_usage) send({ choices: [], usage });
    sendEvent('[DONE]');
    response.end();
  },

  refuse(response, { status }) {
    const code = ERROR_CODES[status] ?? null;
    const type = status >= 500 ? 'server_error' : 'invalid_request_error';
    sendJson(response, status, { error: { message: 'Scripted failure', type, param: null, code } });
  },
};

export const opencodeDialect: Dialect = {
  protocol: openAiChat,
  shell: (command) => ({ name: 'bash', input: { command, description: 'Runs a command' } }),
  skepTool: (name, input) => ({ name: `skep_${name}`, input }),
};
