import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface SeenRequest {
  method: string;
  /** With the query. */
  path: string;
  body: string;
  /** What the forge answered; null if it was not asked, or has not answered yet. */
  status: number | null;
}

/** A pattern is tried on text such as `POST /api/v1/repos/acme/api/pulls`. A push is `POST ….git/git-receive-pack`. */
export type Match = RegExp | ((request: SeenRequest) => boolean);

type Hook = (request: SeenRequest) => unknown;

export interface Fault {
  /** Awaited before the request is forwarded. */
  before?: Hook;
  /** The forge never sees the request. The caller gets this status, or for `true` a cut connection. */
  refuse?: true | number;
  /** Awaited once the forge has answered, while the reply is held. */
  after?: Hook;
  /** What becomes of the reply: the connection is cut, is cut half-way through the body, or stays silent. */
  reply?: 'drop' | 'truncate' | 'hold';
  /** How many matching requests it applies to. One by default. */
  times?: number;
}

export interface FlakyProxy {
  url: string;
  requests: SeenRequest[];
  seen(match: Match): SeenRequest[];
  /** Resolves once the fault has been played out for the first time, and rejects if a hook threw. */
  inject(match: Match, fault: Fault): Promise<SeenRequest>;
  /** Forgets the faults that are still waiting. */
  heal(): void;
  stop(): Promise<void>;
}

interface Rule {
  match: Match;
  fault: Fault;
  left: number;
  played: PromiseWithResolvers<SeenRequest>;
}

function matches(match: Match, seen: SeenRequest): boolean {
  return typeof match === 'function' ? match(seen) : match.test(`${seen.method} ${seen.path}`);
}

/** Stands on loopback in front of a forge, for its API and its git traffic alike. */
export async function startFlakyProxy(target: string): Promise<FlakyProxy> {
  const { hostname, port } = new URL(target);
  const requests: SeenRequest[] = [];
  let rules: Rule[] = [];

  async function relay(
    incoming: IncomingMessage,
    outgoing: ServerResponse,
    body: Buffer,
    seen: SeenRequest,
    fault: Fault,
  ) {
    await fault.before?.(seen);
    if (fault.refuse === true) return void outgoing.destroy();
    if (fault.refuse) return void outgoing.writeHead(fault.refuse).end();

    const { method, url: path, headers } = incoming;
    const forwarded = request({ hostname, port, method, path, headers, agent: false }).end(body);
    const [answer] = (await once(forwarded, 'response')) as [IncomingMessage];
    const reply = await buffer(answer);
    seen.status = answer.statusCode!;
    await fault.after?.(seen);

    if (fault.reply === 'hold') return;
    if (fault.reply === 'drop') return void outgoing.destroy();
    outgoing.writeHead(seen.status, answer.headers);
    if (fault.reply === 'truncate')
      outgoing.write(reply.subarray(0, reply.length / 2), () => outgoing.destroy());
    else outgoing.end(reply);
  }

  const server = createServer(async (incoming, outgoing) => {
    const body = await buffer(incoming).catch(() => null);
    if (!body) return;
    const seen: SeenRequest = {
      method: incoming.method!,
      path: incoming.url!,
      body: body.toString(),
      status: null,
    };
    requests.push(seen);
    const rule = rules.find(({ left, match }) => left > 0 && matches(match, seen));
    if (rule) rule.left--;
    try {
      await relay(incoming, outgoing, body, seen, rule?.fault ?? {});
      rule?.played.resolve(seen);
    } catch (error) {
      outgoing.destroy();
      rule?.played.reject(error);
    }
  });
  // Closing an idle connection just as a client reuses it would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    seen: (match) => requests.filter((seen) => matches(match, seen)),
    inject(match, fault) {
      const played = Promise.withResolvers<SeenRequest>();
      rules.push({ match, fault, left: fault.times ?? 1, played });
      return played.promise;
    },
    heal: () => void (rules = []),
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
