import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { authenticate, hasScopes, sees } from './access.ts';
import { DEVICE_PATHS, serveDeviceFlow } from './device-flow.ts';
import { GIT_PATH, serveGit, type Incoming } from './git-http.ts';
import { serveGraphql } from './graphql/serve.ts';
import { timestamp, type Token } from './model.ts';
import type { Quota } from './quota.ts';
import { notFound, Refusal, Reply, type Headers } from './replies.ts';
import { findRoute, serveRest } from './rest/serve.ts';
import type { World } from './world.ts';

export interface LoggedRequest {
  kind: 'rest' | 'graphql' | 'git' | 'login' | 'upload';
  method: string;
  /** With its query, and without /api/v3 or /api. */
  path: string;
  headers: IncomingHttpHeaders;
  /** Empty for git. */
  body: string;
  /** Who the token belongs to. */
  login: string | null;
  /** Zero until it is answered. */
  status: number;
  charged: boolean;
  /** Requests, or GraphQL points. */
  cost: number;
  dropped: boolean;
  /** By the stand-in's clock. */
  at: number;
}

export interface Fault {
  /** Tried on `METHOD path`, such as `GET /repos/acme/app/issues?page=2`. Text need only occur in it. */
  match?: string | RegExp | ((request: LoggedRequest) => boolean);
  /** How many matching requests to let by first. */
  skip?: number;
  /** Once, unless told. */
  times?: number;
  /** Runs before the request is looked at. */
  before?: (request: LoggedRequest) => unknown;
  /** Answers this instead, unchecked. Nothing is done, unless `after` is set. */
  status?: number;
  body?: unknown;
  headers?: Headers;
  after?: boolean;
  /** Does what was asked, then closes the connection without a reply. */
  drop?: boolean;
}

function matches({ match = '' }: Fault, request: LoggedRequest): boolean {
  if (typeof match === 'function') return match(request);
  const line = `${request.method} ${request.path}`;
  return typeof match === 'string' ? line.includes(match) : match.test(line);
}

function kindOf(path: string): LoggedRequest['kind'] {
  if (path === '/api/graphql') return 'graphql';
  if (path.startsWith('/user-attachments/')) return 'upload';
  if (DEVICE_PATHS.includes(path)) return 'login';
  return GIT_PATH.test(path) && !path.startsWith('/api/v3/') ? 'git' : 'rest';
}

function tokenHeaders(token: Token | null): Headers {
  if (!token || token.kind === 'app') return {};
  const expiry =
    token.expiresAt < Infinity && timestamp(token.expiresAt).replace('T', ' ').replace('Z', ' UTC');
  return {
    ...(hasScopes(token) && { 'x-oauth-scopes': token.scopes.join(', ') }),
    ...(expiry && { 'github-authentication-token-expiration': expiry }),
  };
}

function serveUpload(world: World, { url, headers }: Incoming): Reply {
  const repo = [...world.repos.values()].find(({ uploads }) => uploads.has(url.pathname));
  if (!repo || !sees(authenticate(world, headers.authorization), repo)) throw notFound();
  return new Reply(302, undefined, { location: repo.uploads.get(url.pathname)! });
}

async function orRefusal(answer: () => Reply | Promise<Reply>): Promise<Reply> {
  try {
    return await answer();
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}

export function createListener(world: World, quota: Quota, requests: LoggedRequest[], faults: Fault[]) {
  async function serveApi(request: Incoming, entry: LoggedRequest): Promise<Reply> {
    const { method, headers, url } = request;
    if (entry.kind === 'rest' && !url.pathname.startsWith('/api/v3/')) throw notFound();
    if (!headers['user-agent'])
      throw new Refusal(403, 'Please make sure your request has a User-Agent header.');
    const version = headers['x-github-api-version'];
    if (version && version !== '2022-11-28' && version !== '2026-03-10')
      throw new Refusal(400, `API version ${version} is not supported.`);
    const path = entry.path.split('?')[0]!;
    if (findRoute(world, method, path).route?.needs === 'jwt') return serveRest(world, quota, null, request);

    const token = authenticate(world, headers.authorization);
    entry.login = token?.user.login ?? null;
    const resource = entry.kind === 'graphql' ? 'graphql' : 'core';
    const write =
      resource === 'graphql' ? /"query":\s*"(\s|\\n)*mutation/.test(entry.body) : method !== 'GET';
    const free = path === '/rate_limit';
    const spend = (cost: number) => {
      quota.window(token, resource).used += cost;
      Object.assign(entry, { cost, charged: true });
    };
    let reply = free ? null : quota.refusal(token, resource, write);
    if (resource === 'graphql')
      reply ??= await orRefusal(() => serveGraphql(world, quota, token, request, spend));
    if (!reply) {
      reply = await orRefusal(() => serveRest(world, quota, token, request));
      if (!free && !(token && reply.status === 304)) spend(1);
    }
    return new Reply(reply.status, reply.body, {
      ...reply.headers,
      ...quota.headers(token, resource),
      ...tokenHeaders(token),
    });
  }

  function serve(request: Incoming, entry: LoggedRequest): Reply | Promise<Reply> {
    if (entry.kind === 'upload') return serveUpload(world, request);
    if (entry.kind === 'git') return serveGit(world, request);
    return entry.kind === 'login' ? serveDeviceFlow(world, request) : serveApi(request, entry);
  }

  function dueFaults(entry: LoggedRequest): Fault[] {
    return faults.filter((fault) => {
      if (fault.times === 0 || !matches(fault, entry)) return false;
      if (fault.skip) return fault.skip-- < 0;
      fault.times = (fault.times ?? 1) - 1;
      return true;
    });
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    const { method = 'GET', headers } = incoming;
    const url = new URL(`${world.url}${incoming.url}`);
    const kind = kindOf(url.pathname);
    const entry: LoggedRequest = {
      ...{ kind, method, headers, path: url.pathname.replace(/^\/api(\/v3)?(?=\/)/, '') + url.search },
      body: kind === 'git' ? '' : body.toString(),
      ...{ login: null, status: 0, charged: false, cost: 0, dropped: false, at: world.clock() },
    };
    requests.push(entry);
    const due = dueFaults(entry);
    for (const fault of due) await fault.before?.(entry);
    const fault = due.find(({ status }) => status);
    let reply =
      fault && !fault.after ? null : await orRefusal(() => serve({ method, url, headers, body }, entry));
    if (!world.switches.holdBackground) world.runBackground();
    if (fault) reply = new Reply(fault.status!, fault.body ?? { message: 'Server Error' }, fault.headers);

    const { status, body: content, headers: own } = reply!;
    entry.status = status;
    entry.dropped = due.some(({ drop }) => drop);
    if (entry.dropped) return void response.destroy();
    if (content !== undefined) response.setHeader('content-type', 'application/json; charset=utf-8');
    response.writeHead(status, { date: new Date(world.now()).toUTCString(), ...own });
    response.end(Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content));
  }

  return async (incoming: IncomingMessage, response: ServerResponse) => {
    const body = await buffer(incoming).catch(() => null);
    if (!body) return;
    await answer(incoming, response, body).catch((error: Error) => {
      world.violations.push(`${incoming.method} ${incoming.url}: the stand-in failed: ${error.stack}`);
      response.writeHead(500).end();
    });
  };
}
