import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, RequestOptions } from 'node:http';
import { json } from 'node:stream/consumers';
import { homeAt, homeRoot } from '../config/home.ts';
import { fromReply, SkepError, type Reply } from '../contract/errors.ts';
import type { CallInput, CallName, CallOutput } from '../contract/index.ts';
import type { Endpoint } from './endpoint.ts';

// An import would read every export, and one of them loads all of `fetch`.
const { request } = process.getBuiltinModule('node:http');

export class NoEngineError extends SkepError {}

async function post(options: RequestOptions, token: string, input: unknown): Promise<Reply<unknown>> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const sent = request({ ...options, method: 'POST', headers, agent: false }).end(JSON.stringify(input));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return (await json(response)) as Reply<unknown>;
}

export async function callEngine<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
  root = homeRoot(),
): Promise<CallOutput<Name>> {
  const home = homeAt(root);
  try {
    const { socket, token } = JSON.parse(readFileSync(home.endpointFile, 'utf8')) as Endpoint;
    return fromReply(
      await post({ socketPath: socket, path: `/${encodeURIComponent(name)}` }, token, input),
    ) as CallOutput<Name>;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ECONNRESET') throw new SkepError('unavailable', 'Skep closed before it answered.');
    if (code !== 'ENOENT' && code !== 'ECONNREFUSED') throw error;
    throw new NoEngineError(
      'unavailable',
      `Skep is not running for ${home.root}. Open the app, or run \`skep serve\`.`,
    );
  }
}

export async function useTool(name: string, input: unknown): Promise<unknown> {
  const { SKEP_RUN_URL: url, SKEP_RUN_TOKEN: token } = process.env;
  if (!url || !token) throw new SkepError('refused', '`skep tool` works only inside a run.');
  const { hostname, port } = new URL(url);
  return fromReply(await post({ hostname, port, path: `/tool/${encodeURIComponent(name)}` }, token, input));
}
