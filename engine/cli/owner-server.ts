import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import writeFileAtomic from 'write-file-atomic';
import type { Home } from '../config/home.ts';
import { SkepError, toReply } from '../contract/errors.ts';
import type { Endpoint } from './endpoint.ts';

/** macOS allows 104 bytes, and Linux little more. */
const LONGEST_SOCKET_PATH = 100;

/** A folder that only this user can enter. */
function socketFolder(home: Home): string {
  const folder = join(home.root, 'socket');
  if (Buffer.byteLength(join(folder, 'engine')) > LONGEST_SOCKET_PATH)
    return mkdtempSync(join(tmpdir(), 'skep-'));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

function presents(request: IncomingMessage, token: string): boolean {
  const [given, expected] = [
    Buffer.from(request.headers.authorization ?? ''),
    Buffer.from(`Bearer ${token}`),
  ];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/** Serves the contract to the `skep` command. It is no TCP port, so no web page or other user can reach it. */
export async function serveOwner(
  home: Home,
  call: (name: string, input: unknown) => Promise<unknown>,
): Promise<() => void> {
  const folder = process.platform === 'win32' ? null : socketFolder(home);
  const endpoint: Endpoint = {
    socket: folder ? join(folder, 'engine') : `\\\\.\\pipe\\skep-${randomBytes(16).toString('hex')}`,
    token: randomBytes(32).toString('hex'),
  };
  const server = createServer((request, response) => {
    void toReply(async () => {
      if (!presents(request, endpoint.token))
        throw new SkepError('refused', 'That is not the token in engine.json.');
      return call(decodeURIComponent(request.url!.slice(1)), await json(request));
    }).then((reply) => response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)));
  });
  await once(server.listen(endpoint.socket), 'listening');
  writeFileAtomic.sync(home.endpointFile, JSON.stringify(endpoint), { mode: 0o600, fsync: false });
  return () => {
    rmSync(home.endpointFile, { force: true });
    server.close().closeAllConnections();
    if (folder) rmSync(folder, { recursive: true, force: true });
  };
}
