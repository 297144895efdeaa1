import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { actorWrites, permits, secretIn, sees, workflowRefusal } from './access.ts';
import { GIT_ENV } from './bare.ts';
import { fullName, type Repo, type Token } from './model.ts';
import { afterPush } from './pulls.ts';
import { Reply } from './replies.ts';
import { rulesFor } from './rules.ts';
import type { World } from './world.ts';

export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export const GIT_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

// Like GitHub, it lets a workflow through if the same file is already on a branch.
const PRE_RECEIVE = `#!/bin/sh
refuse() { printf '%s %s\\n' "$ref" "$1" > "$REFUSAL_FILE"; exit 1; }
while read -r old new ref; do
  case " $CLOSED_REFS " in *" $ref "*) refuse "$CLOSED_REASON" ;; esac
  case "$new" in *[!0]*) ;; *) continue ;; esac
  [ -n "$WORKFLOW_REASON" ] || continue
  for file in $(git log --format= --name-only --diff-filter=AM "$new" --not --branches -- .github/workflows); do
    blob=$(git rev-parse --quiet --verify "$new:$file")
    git for-each-ref --format="%(refname):$file" refs/heads | git cat-file --batch-check |
      grep -q "^$blob blob" || refuse "$(printf "$WORKFLOW_REASON" "$file")"
  done
done
`;

export function installHooks(world: World): void {
  mkdirSync(join(world.folder, 'hooks'));
  writeFileSync(join(world.folder, 'hooks', 'pre-receive'), PRE_RECEIVE, { mode: 0o755 });
}

const plain = (status: number, text: string, headers = {}) =>
  new Reply(status, Buffer.from(`${text}\n`), { 'content-type': 'text/plain', ...headers });

const packet = (text: string) => `${(Buffer.byteLength(text) + 4).toString(16).padStart(4, '0')}${text}`;

function hookEnvironment(world: World, repo: Repo, token: Token) {
  const closed = [...repo.protections, ...repo.rulesets].filter(({ branch }) => {
    const rules = rulesFor(repo, branch, token.user);
    return rules.needsPull || rules.checks.length > 0;
  });
  return {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.hooksPath',
    GIT_CONFIG_VALUE_0: join(world.folder, 'hooks'),
    CLOSED_REFS: closed.map(({ branch }) => `refs/heads/${branch}`).join(' '),
    CLOSED_REASON: repo.rulesets.length
      ? 'push declined due to repository rule violations'
      : 'protected branch hook declined',
    WORKFLOW_REASON: workflowRefusal(token) ?? '',
  };
}

async function backend(repo: Repo, route: string, request: Incoming, more: object): Promise<Reply> {
  repo.git.processes++;
  const env = {
    ...GIT_ENV,
    GIT_PROJECT_ROOT: repo.git.path,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: `/${route}`,
    REQUEST_METHOD: request.method,
    QUERY_STRING: request.url.search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    CONTENT_LENGTH: `${request.body.length}`,
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    HTTP_GIT_PROTOCOL: request.headers['git-protocol'] as string | undefined,
    ...more,
  };
  const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  // When git stops reading early, its reply says why.
  child.stdin.on('error', () => {}).end(request.body);
  const output = await buffer(child.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return new Reply(parseInt(Status), output.subarray(end + 4), headers);
}

/** Git's smart HTTP. A former name keeps working, without a redirect. */
export async function serveGit(world: World, request: Incoming): Promise<Reply> {
  const [, name = '', route = ''] = GIT_PATH.exec(request.url.pathname)!;
  const { authorization } = request.headers;
  const pushing = (request.url.searchParams.get('service') ?? route) === 'git-receive-pack';
  const repo = world.named(name);
  const token = world.tokens.get(secretIn(authorization) ?? '') ?? null;
  const challenge = { 'www-authenticate': 'Basic realm="GitHub"' };
  if (authorization ? !token || token.expiresAt <= world.now() : pushing || !repo || repo.private)
    return plain(401, 'Invalid username or token.', challenge);
  if (!repo || !sees(token, repo)) return plain(404, 'Repository not found.');
  if (!permits(token, repo, 'contents', 'read')) return plain(403, 'Write access to repository not granted.');
  if (!pushing || !token) return backend(repo, route, request, {});

  if (repo.archived) return plain(403, 'This repository was archived so it is read-only.');
  if (!actorWrites(repo, token) || !permits(token, repo, 'contents', 'write'))
    return plain(403, `Permission to ${fullName(repo)}.git denied to ${token.user.login}.`);
  const REFUSAL_FILE = join(world.folder, randomUUID());
  const reply = await backend(repo, route, request, { ...hookEnvironment(world, repo, token), REFUSAL_FILE });
  if (existsSync(REFUSAL_FILE)) {
    // GitHub gives its reason in the ref's own status, where git would only say that a hook declined.
    const report = `${packet('unpack ok\n')}${packet(`ng ${readFileSync(REFUSAL_FILE, 'utf8')}`)}0000`;
    return new Reply(200, Buffer.from(`${packet(`\x01${report}`)}0000`), reply.headers);
  }
  if (request.method === 'POST') afterPush(world, repo);
  return reply;
}
