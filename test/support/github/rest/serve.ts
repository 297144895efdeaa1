import { createHash } from 'node:crypto';
import { demand, inaccessible, sees } from '../access.ts';
import type { Incoming } from '../git-http.ts';
import { fullName, sameName, type Token } from '../model.ts';
import { replyProblems, requestProblems } from '../openapi/check.ts';
import type { Quota } from '../quota.ts';
import { found, moved, notFound, Refusal, Reply } from '../replies.ts';
import type { World } from '../world.ts';
import { authenticateApp } from './apps.ts';
import type { Call, Route } from './route.ts';
import { ROUTES } from './routes.ts';

/** The route, with /repositories/ID taken as that repository's /repos/OWNER/NAME. */
export function findRoute(world: World, method: string, path: string) {
  const named = path.replace(/^\/repositories\/(\d+)/, (_, id) => {
    const repo = world.repos.get(Number(id));
    return `/repos/${repo ? fullName(repo) : '-/-'}`;
  });
  const route = ROUTES.find((each) => each.method === method && each.pattern.test(named));
  const groups = Object.entries(route?.pattern.exec(named)?.groups ?? {});
  return {
    route,
    params: Object.fromEntries(groups.map(([name, text]) => [name, decodeURIComponent(text)])),
  };
}

function authorize(call: Call, { needs }: Route, request: Incoming): void {
  const { world, token, params, method } = call;
  if (needs === 'jwt') call.app = authenticateApp(world, request.headers.authorization);
  if (needs === 'user' || needs === 'installation') {
    if (!token) throw new Refusal(401, 'Requires authentication');
    if (needs === 'user' && token.kind === 'app') throw new Refusal(403, inaccessible(token));
    if (needs === 'installation' && token.kind !== 'app')
      throw new Refusal(
        403,
        'You must authenticate with an installation access token in order to list repositories for an installation.',
      );
  }
  if (!params.repo) return;
  const name = `${params.owner}/${params.repo}`;
  const repo = (call.repo = found(world.named(name)));
  if (needs !== 'jwt' && !sees(token, repo)) throw notFound();
  call.path = call.path.replace(/^\/repos\/[^/]+\/[^/]+/, `/repositories/${repo.id}`);
  if (!sameName(name, fullName(repo))) throw moved(method, `${world.api}${call.path}${request.url.search}`);
  if (needs !== 'jwt') demand(token, repo, needs, method === 'GET' ? 'read' : 'write');
}

export function parseJson(bytes: Buffer): any {
  try {
    return bytes.length ? JSON.parse(bytes.toString()) : undefined;
  } catch {
    throw new Refusal(400, 'Problems parsing JSON');
  }
}

/** The tag depends on the token and on the exact address. A match costs nothing. */
function conditional(request: Incoming, token: Token | null, reply: Reply): Reply {
  const body = Buffer.from(JSON.stringify(reply.body));
  const hash = createHash('sha1').update(`${token?.secret} ${request.url.href}`).update(body).digest('hex');
  const headers = { etag: `W/"${hash}"`, 'cache-control': 'private, max-age=60, s-maxage=60' };
  if (request.headers['if-none-match']?.includes(`"${hash}"`)) return new Reply(304, undefined, headers);
  return new Reply(200, body, { ...reply.headers, ...headers });
}

export function serveRest(world: World, quota: Quota, token: Token | null, request: Incoming): Reply {
  const { method, url } = request;
  const path = url.pathname.slice('/api/v3'.length);
  const { route, params } = findRoute(world, method, path);
  const report = (problems: string[]) =>
    world.violations.push(...problems.map((problem) => `${method} ${path}${url.search}: ${problem}`));
  const { check } = world.switches;
  if (!route) {
    if (check) report(['the stand-in has no such route']);
    throw notFound();
  }

  const query = Object.fromEntries(url.searchParams);
  const body = parseJson(request.body);
  const problems = check ? requestProblems(route, { params, query, body }) : [];
  report(problems);
  let reply: Reply;
  try {
    const call = { world, quota, method, path, params, query, body: body ?? {}, token } as Call;
    authorize(call, route, request);
    if (problems.some((problem) => problem.startsWith('body'))) throw new Refusal(422, 'Invalid request.');
    const answer = route.handle(call);
    reply = answer instanceof Reply ? answer : new Reply(200, answer);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = error.reply;
  }
  const sent = method === 'GET' && reply.status === 200 ? conditional(request, token, reply) : reply;
  if (check && sent.status !== 304) report(replyProblems(route, reply.status, reply.body));
  return sent;
}
