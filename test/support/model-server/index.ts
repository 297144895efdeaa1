import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Tokens } from '../../../engine/contract/conversation.ts';
import { sendJson, type Dialect, type ModelRequest, type Refusal, type WireCall } from './protocol.ts';
import { callOf, takeReply, type ModelReply, type ModelStep } from './script.ts';
import { sumTokens, tokensFor } from './tokens.ts';

export type { Dialect, ModelRequest } from './protocol.ts';
export type { ModelReply, ModelStep } from './script.ts';

export interface ModelServer {
  /** With no `/v1`. */
  url: string;
  port: number;
  /** The conversation's requests, refused ones included. */
  requests: ModelRequest[];
  /** Those outside the conversation, such as the one for a title. They take no step of the script. */
  sideRequests: ModelRequest[];
  refused: ModelRequest[];
  /** Each answer that was sent. A refusal, or a request that its client gave up, costs nothing. */
  served: { isSide: boolean; tokens: Tokens; request: ModelRequest }[];
  totals(which?: 'main' | 'side'): Tokens;
  /** The steps still to be taken. A test may add more. */
  steps: ModelStep[];
  /** Ends a lasting refusal. */
  relent(): void;
  close(): Promise<void>;
}

async function readCall(incoming: IncomingMessage): Promise<WireCall> {
  const { pathname, searchParams } = new URL(incoming.url!, 'http://127.0.0.1');
  const body: unknown = JSON.parse((await readText(incoming)) || '{}');
  return { method: incoming.method!, path: pathname, query: searchParams, headers: incoming.headers, body };
}

const title = (request: ModelRequest) => (request.tools.length === 0 ? '{"title":"Scripted task"}' : null);

/** A model on loopback that answers each request of the conversation with the script's next step. */
export async function startModelServer(dialect: Dialect, script: ModelStep[] = []): Promise<ModelServer> {
  const { protocol, sideAnswer = title } = dialect;
  const log: Pick<ModelServer, 'requests' | 'sideRequests' | 'refused' | 'served' | 'steps'> = {
    requests: [],
    sideRequests: [],
    refused: [],
    served: [],
    steps: [...script],
  };
  let lasting: Refusal | null = null;

  function send(response: ServerResponse, reply: ModelReply, request: ModelRequest, isSide: boolean) {
    for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);
    if ('status' in reply) {
      if (!reply.once) lasting = reply;
      if (reply.resetsAt) response.setHeader('retry-after', Math.ceil((reply.resetsAt - Date.now()) / 1000));
      log.refused.push(request);
      return protocol.refuse(response, reply, request);
    }
    if (response.destroyed) return;
    const tokens = tokensFor(log.served.length, isSide, protocol.hasCacheWrites);
    const id = randomUUID().replaceAll('-', '');
    log.served.push({ isSide, tokens, request });
    protocol.answer(
      response,
      { id, text: reply.say ?? null, call: callOf(reply, dialect, request), tokens },
      request,
    );
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const call = await readCall(incoming);
    const utility = protocol.utility?.(call);
    if (utility) return sendJson(response, 200, utility);
    const reading = protocol.read(call);
    if (!reading) return sendJson(response, 404, {});
    const request = { ...call, ...reading };
    const side = sideAnswer(request);
    (side === null ? log.requests : log.sideRequests).push(request);
    if (lasting?.resetsAt && lasting.resetsAt <= Date.now()) lasting = null;
    const reply = lasting ?? (side === null ? await takeReply(log.steps, request) : { say: side });
    send(response, reply, request, side !== null);
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error: unknown) => {
      if (response.headersSent) return response.destroy();
      sendJson(response, 400, { error: { type: 'invalid_request_error', message: String(error) } });
    });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  return {
    ...log,
    url: `http://127.0.0.1:${port}`,
    port,
    totals: (which) =>
      sumTokens(
        log.served
          .filter(({ isSide }) => !which || isSide === (which === 'side'))
          .map(({ tokens }) => tokens),
      ),
    relent: () => void (lasting = null),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
