import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const OPENAI_ROUTES = ['/v1/chat/completions', '/v1/responses'];

export async function listen(server: Server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export const serve = (answer: RequestListener) => listen(createServer(answer));

/** A gateway as far as a connection test sees it: a model list, a key check, and routes that reject an empty request. */
export async function startGateway({
  key = null as string | null,
  routes = OPENAI_ROUTES,
  models = ['small', 'big'] as string[] | null,
  listsToAnyone = false,
  refusal = [401, { error: { message: 'Unauthorized' } }] as [number, object],
} = {}) {
  const requests: { method: string; path: string; authorization?: string; body: string }[] = [];
  const server = await serve((request, response) => {
    const { method = '', url: path = '', headers } = request;
    const answer = (): [number, object] => {
      const isLet = key === null || headers.authorization === `Bearer ${key}`;
      if (path === '/v1/models' && (isLet || listsToAnyone))
        return [200, { object: 'list', data: models?.map((id) => ({ id, object: 'model' })) ?? null }];
      if (!['/v1/models', '/v1/key', ...routes].includes(path)) return [404, { detail: 'Not Found' }];
      if (!isLet) return refusal;
      return path === '/v1/key' ? [200, { data: {} }] : [400, { error: { message: 'model is required' } }];
    };
    void text(request).then((body) => {
      requests.push({ method, path, authorization: headers.authorization, body });
      const [status, json] = answer();
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    });
  });
  return { ...server, requests };
}
