import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Stands in for the owner's own proxy, so whatever the sandbox lets out ends here and no name is looked up. */
export async function outsideWorld() {
  const reached: string[] = [];
  const server = createServer((request, reply) => {
    reached.push(request.headers.host!);
    reply.end();
  }).on('connect', (request, socket) => {
    reached.push(request.url!);
    socket.on('error', () => {}).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { reached, env: { HTTP_PROXY: url, HTTPS_PROXY: url } };
}
