import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { zstdDecompressSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { sendJson } from './model-server/protocol.ts';

const ACCOUNT = 'dummy-account';
/** Keeps a renewal open for long enough that a second client, with no lock, would send the same token. */
const RENEWAL_MS = 500;

function jwt(claims: object) {
  const parts = [{ alg: 'none' }, claims].map((part) => JSON.stringify(part));
  return [...parts, 'dummy'].map((part) => Buffer.from(part).toString('base64url')).join('.');
}

function issue(serial: number) {
  const auth = { chatgpt_plan_type: 'plus', chatgpt_account_id: ACCOUNT, chatgpt_user_id: 'dummy-user' };
  return {
    id_token: jwt({ email: 'owner@example.com', 'https://api.openai.com/auth': auth }),
    access_token: jwt({ serial, exp: Math.floor(Date.now() / 1000) + 864_000 }),
    refresh_token: `dummy-refresh-${serial}`,
  };
}

/** ChatGPT's sign-in on loopback, in front of a scripted model. A refresh token is good once. */
export async function startChatGpt(modelUrl: () => string) {
  let tokens = issue(0);
  let isExpired = false;
  let isRevoked = false;
  const log = {
    renewals: 0,
    /** Refresh tokens that were refused. */
    rejected: [] as string[],
    authorizations: new Set<string>(),
    /** Hosts that a client asked to reach through this server as its proxy. None is let through. */
    outsideHosts: [] as string[],
  };

  async function renew(sent: string, response: ServerResponse) {
    if (isRevoked || sent !== tokens.refresh_token) {
      log.rejected.push(sent);
      const code = isRevoked ? 'refresh_token_invalidated' : 'refresh_token_reused';
      return sendJson(response, 401, { error: { code, message: 'This refresh token is no longer good.' } });
    }
    [tokens, isExpired] = [issue(++log.renewals), false];
    await sleep(RENEWAL_MS);
    sendJson(response, 200, tokens);
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    const { url, method, headers } = request;
    const raw = await buffer(request);
    const body = String(headers['content-encoding'] === 'zstd' ? zstdDecompressSync(raw) : raw);
    if (url === '/oauth/token') return renew(JSON.parse(body).refresh_token, response);
    // This is how a server says that it has no WebSocket.
    if (headers.upgrade) return sendJson(response, 426, {});
    if (headers.authorization) log.authorizations.add(headers.authorization);
    if (isExpired || headers.authorization !== `Bearer ${tokens.access_token}`)
      return sendJson(response, 401, { error: { code: 'token_expired', message: 'The token has expired.' } });
    if (url!.endsWith('/accounts/check')) {
      const routing = {
        workspace_backend_origin: 'https://chatgpt.invalid',
        account_routing_override: 'NO_CONSTRAINT',
      };
      return sendJson(response, 200, { accounts: [{ id: ACCOUNT, ...routing }] });
    }
    if (method !== 'POST' || url !== '/v1/responses') return sendJson(response, 404, {});
    const answer = await fetch(`${modelUrl()}/v1/responses`, { method, body });
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type')! });
    response.end(await answer.text());
  }

  const server = createServer((request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  server.on('connect', (request, socket) => {
    log.outsideHosts.push(request.url!);
    socket.destroy();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    log,
    url: `http://${host}`,
    /** The settings of a Codex backend that uses this server in place of OpenAI's. */
    backend: {
      gateway: undefined,
      command: [
        'codex',
        `-cchatgpt_base_url=http://${host}/backend-api`,
        `-copenai_base_url=http://${host}/v1`,
      ],
      env: { CODEX_REFRESH_TOKEN_URL_OVERRIDE: `http://${host}/oauth/token` },
      hosts: [host],
    },
    /** Signs in afresh, and gives the `auth.json` that `codex login` would write. */
    signIn() {
      [tokens, isExpired, isRevoked] = [issue(log.renewals), false, false];
      const stored = { ...tokens, account_id: ACCOUNT };
      return JSON.stringify({
        auth_mode: 'chatgpt',
        OPENAI_API_KEY: null,
        tokens: stored,
        last_refresh: new Date(),
      });
    },
    expire: () => void (isExpired = true),
    revoke: () => void (isExpired = isRevoked = true),
  };
}
