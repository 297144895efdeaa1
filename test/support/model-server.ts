import { randomUUID } from 'node:crypto';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
}

export interface ModelRequest {
  headers: IncomingHttpHeaders;
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools: string[];
  /** All that the model was told in the conversation: prompts, typed text and tool results. */
  heard: string;
}

export type ModelReply =
  /** Says this and ends the turn. */
  | { say: string }
  /** Calls a tool, such as `Bash`, `Write` or `mcp__skep__describe_change`. */
  | { tool: string; input: Record<string, unknown>; say?: string }
  | { status: number; errorType: string };

export type ModelStep =
  | ModelReply
  | ((request: ModelRequest) => ModelReply | Promise<ModelReply>)
  /** Keeps the turn going with short shell commands until the model has heard this, as when the user types it. */
  | { waitFor: string };

export interface ModelServer {
  url: string;
  port: number;
  /** The conversation's requests. Side requests, such as the one for a title, are answered but left out. */
  requests: ModelRequest[];
  /** For the owner's environment: a gateway with a dummy token. */
  env: { ANTHROPIC_BASE_URL: string; ANTHROPIC_AUTH_TOKEN: string };
  close(): Promise<void>;
}

function textOf(content: string | Block[] | undefined): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n');
}

function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function sendReply(response: ServerResponse, reply: ModelReply, model: string, isStreamed: boolean) {
  if ('status' in reply) {
    const error = { type: reply.errorType, message: 'Scripted failure' };
    return sendJson(response, reply.status, { type: 'error', error });
  }
  const id = randomUUID().replaceAll('-', '');
  const content = [
    ...(reply.say ? [{ type: 'text', text: reply.say }] : []),
    ...('tool' in reply
      ? [{ type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: reply.input }]
      : []),
  ];
  const ending = { stop_reason: 'tool' in reply ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: 1200, output_tokens: Math.ceil(JSON.stringify(content).length / 4) };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage };
  if (!isStreamed) return sendJson(response, 200, { ...message, content, ...ending });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  send('message_start', { message: { ...message, content: [], stop_reason: null } });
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
}

/** An Anthropic Messages server on loopback that answers each request with the script's next step. */
export async function startModelServer(script: ModelStep[]): Promise<ModelServer> {
  const steps = [...script];
  const requests: ModelRequest[] = [];

  async function nextReply(request: ModelRequest): Promise<ModelReply> {
    const step = steps[0] ?? { say: 'The script has ended.' };
    if ('waitFor' in step && !request.heard.includes(step.waitFor)) {
      // Typed text joins a running turn only after a tool call.
      return { tool: 'Bash', input: { command: 'sleep 0.5', description: 'Wait for the owner' } };
    }
    steps.shift();
    if ('waitFor' in step) return nextReply(request);
    return typeof step === 'function' ? step(request) : step;
  }

  const server = createServer(async (incoming, response) => {
    try {
      const path = incoming.url!.split('?')[0];
      const raw = await readText(incoming);
      if (path === '/v1/messages/count_tokens')
        return sendJson(response, 200, { input_tokens: raw.length >> 2 });
      if (path !== '/v1/messages') return sendJson(response, 404, {});
      const { model, messages, tools = [], stream } = JSON.parse(raw);
      if (tools.length === 0) return sendReply(response, { say: '{"title":"Scripted task"}' }, model, stream);
      const told = (messages as ModelRequest['messages']).filter(({ role }) => role !== 'assistant');
      const request = {
        headers: incoming.headers,
        model,
        messages,
        tools: tools.map((tool: { name: string }) => tool.name),
        heard: told.map(({ content }) => textOf(content)).join('\n'),
      };
      requests.push(request);
      sendReply(response, await nextReply(request), model, stream);
    } catch (error) {
      sendJson(response, 400, {
        type: 'error',
        error: { type: 'invalid_request_error', message: String(error) },
      });
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    port,
    requests,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'dummy-token' },
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
