import { z } from 'zod';
import { messageOf } from '../contract/errors.ts';
import { LOOPBACK, PROTOCOLS, type GatewayTest, type Protocol } from '../contract/gateways.ts';
import type { Gateway } from './access.ts';

const TIMEOUT_MS = 15_000;
const MOST_BYTES = 16 * 2 ** 20;
const MOST_MODELS = 2_000;
const TLS_CODE = /CERT|TLS|SSL|UNABLE_TO_VERIFY|EPROTO$/;

/** Each is posted an empty object. With no model and no message there is nothing to generate or to pay for. */
const ROUTES: Record<Protocol, string> = {
  messages: '/v1/messages',
  responses: '/v1/responses',
  chat: '/v1/chat/completions',
  gemini: '/v1beta/models/skep-test:countTokens',
};
/** Shows how the server answers a path that it does not have. */
const NO_ROUTE = '/v1/skep-test';

const modelList = z.object({ data: z.array(z.object({ id: z.string().max(200) })).nullable() });
// LiteLLM without a database answers any key but its master key with this, and a 400.
const unknownToLiteLlm = z.object({ error: z.object({ type: z.literal('no_db_connection') }) });

type Finding = Omit<GatewayTest, 'clis'>;

interface Answer {
  status: number;
  location: string | null;
  /** Undefined when the body is not JSON. */
  json: unknown;
}

async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MOST_BYTES) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

async function ask({ url, key }: Gateway, method: 'GET' | 'POST', path: string): Promise<Answer> {
  const response = await fetch(url + path, {
    method,
    headers: {
      'content-type': 'application/json',
      ...(path === ROUTES.messages && { 'anthropic-version': '2023-06-01' }),
      ...(key && { authorization: `Bearer ${key}` }),
    },
    body: method === 'POST' ? '{}' : undefined,
    // The key goes to the address that the owner gave, and to no other.
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return {
    status: response.status,
    location: response.headers.get('location'),
    json: await readJson(response),
  };
}

function failure(outcome: GatewayTest['outcome'], detail: string): Finding {
  return { outcome, detail, protocols: [], models: null };
}

function connectionFailure({ url }: Gateway, error: unknown): Finding {
  const { host } = new URL(url);
  const cause = (error as Error).cause ?? error;
  const code = String((cause as NodeJS.ErrnoException).code);
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code))
    return failure('tls', `${host} does not speak TLS. Start its address with http://.`);
  if (TLS_CODE.test(code)) {
    return failure(
      'tls',
      `The secure connection to ${host} failed (${code}). Mend its certificate, or name its authority in NODE_EXTRA_CA_CERTS.`,
    );
  }
  const reasons: Record<string, string> = {
    ECONNREFUSED: 'nothing listens there',
    ENOTFOUND: 'no host has that name',
    UND_ERR_SOCKET: 'it closed the connection',
  };
  const isLate = (error as Error).name === 'TimeoutError';
  const reason = isLate
    ? `it gave no answer in ${TIMEOUT_MS / 1000} seconds`
    : (reasons[code] ?? messageOf(cause));
  return failure(
    'unreachable',
    `Cannot reach ${host}: ${reason}. Check the address, and that it is running.`,
  );
}

function refusesKey({ status, json }: Answer): boolean {
  if (status === 400) return unknownToLiteLlm.safeParse(json).success;
  return status === 401 || (status === 403 && json !== undefined);
}

function keyFailure({ key }: Gateway): Finding {
  const detail = key
    ? 'The gateway refused the key. Check that it is whole and has not been revoked.'
    : 'The gateway asks for a key. Give it one.';
  return failure('wrong-key', detail);
}

function hasRoute({ status, json }: Answer, noRoute: Answer): boolean {
  // LiteLLM reports some incomplete requests as a 500.
  return json !== undefined && status !== noRoute.status && [200, 400, 402, 422, 429, 500].includes(status);
}

function success({ url, key }: Gateway, protocols: Protocol[], models: string[] | null): Finding {
  const { protocol, hostname } = new URL(url);
  const spoken = new Intl.ListFormat('en').format(protocols.map((one) => PROTOCOLS[one]));
  const listed = models?.length === 1 ? '1 model' : `${models?.length || 'no'} models`;
  const isExposed = key && protocol === 'http:' && !LOOPBACK.test(hostname);
  return {
    outcome: 'ok',
    detail: `It speaks ${spoken}, and lists ${listed}.${isExposed ? ' The key travels unencrypted: prefer https://.' : ''}`,
    protocols,
    models,
  };
}

async function examine(gateway: Gateway): Promise<Finding> {
  const { url, kind } = gateway;
  const listing = await ask(gateway, 'GET', '/v1/models');
  if (listing.status >= 300 && listing.status < 400) {
    const target = URL.parse(listing.location ?? '', url);
    const where = target ? target.origin + target.pathname : 'another address';
    return failure(
      'redirect',
      `It redirects to ${where}, which Skep does not follow. Give the final address.`,
    );
  }
  if (refusesKey(listing)) return keyFailure(gateway);
  if (listing.status === 429 || listing.status > 501)
    return failure('unreachable', `The gateway is busy or down (HTTP ${listing.status}). Try again later.`);
  // OpenRouter lists its models to anyone.
  if (kind === 'openrouter' && refusesKey(await ask(gateway, 'GET', '/v1/key'))) return keyFailure(gateway);

  const all = Object.keys(ROUTES) as Protocol[];
  const [noRoute, answers] = await Promise.all([
    ask(gateway, 'POST', NO_ROUTE),
    Promise.all(all.map((protocol) => ask(gateway, 'POST', ROUTES[protocol]))),
  ]);
  const protocols = all.filter(
    (_, index) => !refusesKey(answers[index]!) && hasRoute(answers[index]!, noRoute),
  );
  if (protocols.length > 0) {
    const { data: list } = modelList.safeParse(listing.json);
    const ids = list && [...new Set(list.data?.map(({ id }) => id))].sort().slice(0, MOST_MODELS);
    return success(gateway, protocols, ids ?? null);
  }
  if (answers.some(refusesKey)) return keyFailure(gateway);
  return failure(
    'incompatible',
    `${url} answers, but not as a model API that any of the CLIs speaks. Give the address that comes before /v1.`,
  );
}

/** Finds out whether a gateway can be reached, takes the key, and speaks what the CLIs do. It spends no tokens. */
export function testGateway(gateway: Gateway): Promise<Finding> {
  return examine(gateway).catch((error: unknown) => connectionFailure(gateway, error));
}
