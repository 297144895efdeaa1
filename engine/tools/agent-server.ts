import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { Session } from '../backends/backend.ts';
import { toReply, type Reply } from '../contract/errors.ts';
import { runOfToken } from '../ledger/run-tokens.ts';
import type { Services } from '../services/services.ts';
import type { Run } from '../store/tables/runs.ts';
import { agentTools } from './agent-tools.ts';
import { answerMcp } from './mcp.ts';

export interface AgentServer {
  port: number;
  close(): void;
}

/** A hook carries a tool's whole input and output. */
const LARGEST_REQUEST = 8 * 1024 * 1024;

function refusal(message: string): Reply<never> {
  return { ok: false, code: 'refused', message };
}

/** The one door from the sandbox into Skep. It has none of the owner's calls. */
export async function startAgentServer(
  services: Services,
  sessionOf: (runId: string) => Session | null | undefined,
): Promise<AgentServer> {
  const { ledger, installation } = services;
  const useTool = agentTools(services);
  const app = new Hono<{ Variables: { run: Run } }>()
    .use(async (context, next) => {
      const token =
        context.req.header('authorization')?.replace(/^Bearer /, '') ?? context.req.query('token');
      const run = runOfToken(ledger, token ?? '');
      if (!run) return context.json(refusal('This token belongs to no live run.'), 403);
      context.set('run', run);
      // To limit a chunked body, Hono copies the request, which works only on a native one.
      const { url, method, headers, body, signal } = context.req.raw;
      const parts = { method, headers, body, signal, duplex: 'half' };
      context.req.raw = new Request(url, parts);
      return next();
    })
    .use(
      bodyLimit({
        maxSize: LARGEST_REQUEST,
        onError: (context) => context.json(refusal('A request holds at most 8 MB.'), 413),
      }),
    )
    .post('/tool/:name', async ({ req, get, json }) =>
      json(await toReply(async () => useTool(get('run'), req.param('name'), await req.json()))),
    )
    .post('/hook/:channel{.+}', async ({ req, get, json }) => {
      const payload: unknown = await req.json();
      const reply: unknown = await sessionOf(get('run').id)?.receive(
        req.param('channel'),
        payload,
        req.raw.signal,
      );
      return reply instanceof Response ? reply : json(reply ?? {});
    })
    .post('/mcp', ({ req, get }) =>
      answerMcp(req.raw, installation.version, (name, input) => useTool(get('run'), name, input)),
    )
    // Tells an MCP client that there is no stream to open.
    .all('/mcp', (context) => context.body(null, 405))
    .onError((error, context) => context.json(refusal(error.message), 400));

  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  // The sandbox's relay passes a close on late, so a call sent just then on an idle connection would be lost.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
