import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

export type LogStore = Awaited<ReturnType<typeof startLogStore>>;

/** GitHub keeps job logs and uploads on another origin, behind signed addresses. */
export async function startLogStore() {
  const logs = new Map<string, string | Buffer>();
  const requests: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    const log = logs.get(request.url!);
    response.writeHead(log === undefined ? 404 : 200, { 'content-type': 'text/plain' }).end(log);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    /** The headers of each download. */
    requests,
    /** Returns the log's address. */
    put(log: string | Buffer): string {
      const path = `/logs/${logs.size}?sig=signed`;
      logs.set(path, log);
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
    },
    stop(): void {
      server.close().closeAllConnections();
    },
  };
}
