import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createAppAuth } from '@octokit/auth-app';
import { afterAll, afterEach, beforeEach, describe, expect, it } from 'vitest';
import { ghSkipReason, throwAwayGh } from '../support/gh.ts';
import { createRepository, removeTemporaryFolders, repositoryAt, temporaryFolder } from '../support/git.ts';
import { GIT_ENV } from '../support/github/bare.ts';
import { BOT, startGitHub, type GitHub, type GitHubRepo } from '../support/github/index.ts';
import { replyProblems } from '../support/github/openapi/check.ts';

const noGh = await ghSkipReason('gh as a client of the GitHub stand-in');
const run = promisify(execFile);
const START = Date.parse('2030-01-01T00:00:00.750Z');

let github: GitHub;
let repo: GitHubRepo;

beforeEach(async () => {
  github = await startGitHub({ now: () => START });
  repo = await github.createRepo({ name: 'acme/app' });
});
afterEach(() => github.stop());
afterAll(removeTemporaryFolders);

/** `line` is a method and a path, in which `~` is the repository. */
async function send(line: string, body?: unknown, { token = github.token, etag = '' } = {}) {
  const [method, path] = line.replace('~', '/repos/acme/app').split(' ') as [string, string];
  const response = await fetch(path.startsWith('/') ? `${github.url}/api/v3${path}` : path, {
    method,
    redirect: 'manual',
    headers: {
      authorization: `Bearer ${token}`,
      accept: 'application/json',
      'content-type': 'application/json',
      ...(etag && { 'if-none-match': etag }),
    },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: text && JSON.parse(text),
  };
}

const statusOf = async (...args: Parameters<typeof send>) => (await send(...args)).status;
const graphql = async (query: string, variables = {}) =>
  (await send(`POST ${github.url}/api/graphql`, { query, variables })).body;
const numbers = (rows: { number: number }[]) => rows.map(({ number }) => number);

function git(cwd: string, token: string, ...args: string[]) {
  const header = `http.extraHeader=Authorization: Basic ${btoa(`x-access-token:${token}`)}`;
  return run('git', ['-c', header, ...args], { cwd, env: { ...GIT_ENV, GIT_TERMINAL_PROMPT: '0' } });
}

async function clone() {
  const path = temporaryFolder();
  await git(path, github.token, 'clone', repo.cloneUrl, '.');
  return repositoryAt(path);
}

async function mergeState(number: number) {
  await send(`GET ~/pulls/${number}`);
  return (await send(`GET ~/pulls/${number}`)).body.mergeable_state;
}

describe('the checker', () => {
  it.each([
    ['GET ~/issues?state=every', undefined, 'query/state must be equal to one of'],
    ['GET ~/pulls?since=2030-01-01T00:00:00Z', undefined, 'additional properties since'],
    ['POST ~/issues', { body: 'No title' }, "required property 'title'"],
    ['PUT ~/pulls/1/merge', { head_commit_id: 'abc' }, 'unknown field head_commit_id'],
    ['GET ~/nothing', undefined, 'no such route'],
  ])('makes stop() throw after %s', async (line, body, words) => {
    await send(line, body);
    await expect(github.stop()).rejects.toThrow(words);
  });

  it('catches a bad reply', async () => {
    await repo.openIssue({ title: 'Sound' });
    const operation = { method: 'GET', template: '/repos/{owner}/{repo}/issues/{issue_number}' };
    const issue = await repo.issue(1);
    expect(replyProblems(operation, 200, issue)).toEqual([]);
    expect(replyProblems(operation, 200, { ...issue, updated_at: 'soon' })[0]).toMatch(/updated_at/);
    expect(replyProblems(operation, 201, issue)).toEqual(['reply 201 is not described']);
    await repo.status((await repo.tip())!, 'ci', 'success', 'no address');
    await send('GET ~/commits/main/status');
    await expect(github.stop()).rejects.toThrow(/reply 200\/statuses\/0\/target_url/);
  });

  it('can be switched off', async () => {
    github.switches.check = false;
    await send('GET ~/issues?state=every');
    expect(github.violations).toEqual([]);
  });

  it('passes the replies about a full repository', async () => {
    await repo.openIssue({ title: 'Bug', labels: ['bug'], as: BOT });
    const { headSha } = await repo.openPull({ title: 'Fix', labels: ['bug'], fork: true });
    const { id } = await repo.comment(1, 'Seen');
    const review = await repo.review(2, {
      comments: [
        { path: 'a', line: 1, body: 'Why?' },
        { path: 'b', body: 'Hm' },
      ],
    });
    await repo.assign(2, 'maintainer');
    await repo.status(headSha, 'ci', 'pending');
    await repo.checkRun(headSha, 'lint', 'queued');
    const rules = { checks: ['ci'], approvals: 1, strict: true, signedCommits: true, linearHistory: true };
    await repo.protect(rules);
    await repo.ruleset({ ...rules, mergeQueue: true, methods: ['squash'] });
    const paths = `/user /user/repos /rate_limit ~ /repositories/${repo.id} ~/collaborators ~/collaborators/outsider/permission
      ~/issues ~/issues/comments ~/issues/comments/${id} ~/issues/1/comments ~/issues/1/labels ~/labels ~/labels/bug
      ~/pulls ~/pulls/2 ~/pulls/2/commits ~/pulls/2/reviews ~/pulls/2/reviews/${review.id}/comments ~/pulls/comments
      ~/commits/main ~/commits/${headSha}/status ~/commits/${headSha}/check-runs ~/compare/main...${headSha}
      ~/branches/main ~/branches/main/protection ~/rules/branches/main ~/git/ref/pull/2/head`;
    for (const path of paths.split(/\s+/)) expect(await statusOf(`GET ${path}`), path).toBe(200);
    expect(await statusOf('POST ~/git/refs', { ref: 'refs/heads/a/b', sha: headSha })).toBe(201);
    expect(await statusOf('POST ~/pulls', { title: 'Again', head: 'a/b', base: 'main' })).toBe(201);
    expect(await statusOf('POST ~/pulls', { title: 'Again', head: 'a/b', base: 'main' })).toBe(422);
    expect(await statusOf('POST ~/pulls/3/reviews', { event: 'APPROVE' })).toBe(422);
    expect(await statusOf('POST ~/issues/3/labels', { labels: ['a/b c'] })).toBe(200);
    expect(await statusOf('DELETE ~/issues/3/labels/a%2Fb%20c')).toBe(200);
    expect(await statusOf('DELETE ~/git/refs/heads/a/b')).toBe(204);
    expect((await repo.pull(3)).state).toBe('closed');
    expect(github.violations).toEqual([]);
  });
});

describe('requests', () => {
  it('answers 304 for the same token and address, free and without git', async () => {
    await repo.openPull({ title: 'Fix' });
    await mergeState(1);
    const { etag } = (await send('GET ~/pulls/1')).headers;
    const before = [github.quota().used, github.gitProcesses()];
    expect(await statusOf('GET ~/pulls/1', undefined, { etag })).toBe(304);
    expect([github.quota().used, github.gitProcesses()]).toEqual(before);
    expect(github.requests.at(-1)).toMatchObject({ status: 304, charged: false, at: START });
    expect(await statusOf('GET ~/pulls/1', undefined, { etag, token: await github.createToken() })).toBe(200);
    await repo.label(1, 'bug');
    expect(await statusOf('GET ~/pulls/1', undefined, { etag })).toBe(200);
  });

  it('enforces the primary limit per resource until it resets', async () => {
    github.setQuota({ remaining: 1, resetIn: 30 });
    expect((await send('GET ~')).headers).toMatchObject({
      'x-ratelimit-remaining': '0',
      date: 'Tue, 01 Jan 2030 00:00:00 GMT',
    });
    expect(await statusOf('GET ~', undefined, { token: await github.createToken() })).toBe(403);
    expect((await send('GET /rate_limit')).body.resources.graphql.remaining).toBe(5000);
    github.setQuota({ remaining: 0, resource: 'graphql' });
    expect((await graphql('{ viewer { login } }')).errors[0].type).toBe('RATE_LIMITED');
    github.advance(30_000);
    expect((await send('GET ~')).headers['x-ratelimit-remaining']).toBe('4999');
  });

  it('enforces secondary limits', async () => {
    github.secondaryLimit({ seconds: 20, status: 429 });
    expect(await send('GET ~')).toMatchObject({ status: 429, headers: { 'retry-after': '20' } });
    github.advance(20_000);
    github.switches.secondaryLimits = true;
    for (let count = 0; count < 80; count++) await repo.api('POST', '/issues', { title: 'More' });
    expect(await statusOf('POST ~/issues', { title: 'Too many' })).toBe(403);
  });

  it('pages by Link, and lets a test edit between two pages', async () => {
    for (const title of ['a', 'b', 'c']) await repo.openIssue({ title });
    github.advance(1000);
    github.inject({ match: 'page=2', skip: 1, before: () => repo.comment(1, 'Moved to the top') });
    const first = await send('GET ~/issues?sort=updated&per_page=2');
    const second = await send(`GET ${/<([^>]+)>; rel="next"/.exec(first.headers.link!)![1]}`);
    expect([numbers(first.body), numbers(second.body)]).toEqual([[3, 2], [2]]);
  });

  it('injects a status before a write and a lost reply after one', async () => {
    github.inject({ match: 'POST', status: 502 });
    expect(await statusOf('POST ~/issues', { title: 'Refused' })).toBe(502);
    github.inject({ match: /^POST .*issues$/, drop: true });
    await expect(send('POST ~/issues', { title: 'Lost' })).rejects.toThrow('fetch failed');
    expect(await repo.issues()).toMatchObject([{ title: 'Lost' }]);
  });

  it('moves updated_at for a comment, but not for checks, links, edited comments or the base', async () => {
    for (const title of ['a', 'b']) await repo.openIssue({ title });
    const { headSha } = await repo.openPull({ title: 'Fix' });
    const { id } = await repo.comment(1, 'First');
    github.advance(5000);
    await repo.checkRun(headSha, 'ci', 'success');
    await repo.commit('main', { 'new.txt': 'new' });
    await repo.editComment(id, 'Edited');
    await repo.addSubIssue(1, 2);
    await repo.api('POST', '/issues/1/dependencies/blocked_by', { issue_id: (await repo.issue(2)).id });
    const changed = () => repo.api('GET', '/issues?since=2030-01-01T00:00:05Z');
    expect(await changed()).toEqual([]);
    await repo.comment(1, 'Second');
    expect(await changed()).toMatchObject([
      {
        updated_at: '2030-01-01T00:00:05Z',
        sub_issues_summary: { total: 1 },
        issue_dependencies_summary: { blocked_by: 1 },
      },
    ]);
    expect(numbers(await repo.api('GET', '/issues/1/sub_issues'))).toEqual([2]);
    expect(numbers(await repo.api('GET', '/issues/2/dependencies/blocking'))).toEqual([1]);
  });

  it('redirects after a transfer or a rename, and says when an issue is gone', async () => {
    const other = await github.createRepo();
    for (const title of ['a', 'b']) await repo.openIssue({ title });
    await repo.delete(1);
    await repo.transfer(2, other);
    expect(await statusOf('GET ~/issues/1')).toBe(410);
    expect((await repo.api('GET', '/issues/2')).repository_url).toContain(other.name);
    await repo.rename('renamed');
    const location = `${github.url}/api/v3/repositories/${repo.id}/issues`;
    expect(await send('GET ~/issues')).toMatchObject({ status: 301, headers: { location } });
    expect(await statusOf('POST ~/issues', { title: 'c' })).toBe(307);
    expect((await github.api('POST', '/repos/acme/app/issues', { title: 'c' })).url).toContain(
      'acme/renamed',
    );
  });
});

describe('git and merging', () => {
  it('serves pull requests from forks, and follows pushes', async () => {
    const fork = await repo.openPull({ title: 'Theirs', fork: true });
    const own = await repo.openPull({ title: 'Ours' });
    const work = await clone();
    await git(work.path, github.token, 'fetch', 'origin', 'refs/pull/1/head');
    expect(work.git('rev-parse', 'FETCH_HEAD')).toBe(fork.headSha);
    expect(await repo.tip(fork.branch)).toBeNull();
    work.git('checkout', own.branch);
    const sha = work.commit({ 'more.txt': 'more' });
    await git(work.path, github.token, 'push');
    expect([(await repo.pull(2)).head.sha, repo.git('rev-parse', 'refs/pull/2/head')]).toEqual([sha, sha]);
  });

  it('refuses the pushes that GitHub refuses', async () => {
    const work = await clone();
    work.commit({ '.github/workflows/ci.yml': 'on: push\n' });
    const push = (token: string, to = 'heads/topic') =>
      git(work.path, token, 'push', 'origin', `HEAD:refs/${to}`);
    const withoutWorkflow = await github.createToken('maintainer', ['repo']);
    await expect(push('unknown')).rejects.toThrow(/could not read Username/);
    await expect(push(await github.createToken('outsider'))).rejects.toThrow('denied to outsider');
    await expect(push(withoutWorkflow)).rejects.toThrow(
      'workflow `.github/workflows/ci.yml` without `workflow` scope)',
    );
    await expect(push(github.token, 'pull/1/head')).rejects.toThrow('hidden ref');
    await repo.protect({ approvals: 1 });
    await expect(push(await github.createToken('collaborator'), 'heads/main')).rejects.toThrow(
      'protected branch',
    );
    expect(await repo.branches()).toEqual(['main']);
    await push(github.token);
    work.commit({ 'other.txt': 'no workflow' });
    await push(withoutWorkflow);
    expect(await repo.tip('topic')).toBe(work.git('rev-parse', 'HEAD'));
  });

  it('takes the first push to an empty repository', async () => {
    const empty = await github.createRepo({ files: null, private: true });
    await git(createRepository({ 'a.txt': 'a\n' }).path, github.token, 'push', empty.cloneUrl, 'main');
    expect(await empty.readFile('a.txt')).toBe('a\n');
  });

  it.each([
    ['merge', 5, 1],
    ['squash', 3, 0],
    ['rebase', 4, 0],
  ])('merges by %s and closes the issues named', async (merge_method, commits, merges) => {
    for (const title of ['a', 'b', 'c']) await repo.openIssue({ title });
    const pull = await repo.openPull({ title: 'Fix', body: 'Closes #1, #3', files: { 'a.txt': 'a' } });
    const sha = await repo.commit(pull.branch, { 'a.txt': 'b' }, 'Fixes #2');
    await repo.commit('main', { 'c.txt': 'c' });
    expect(await statusOf('PUT ~/pulls/4/merge', { merge_method, sha: pull.headSha })).toBe(409);
    expect((await send('PUT ~/pulls/4/merge', { merge_method, sha })).body.sha).toBe(await repo.tip());
    const count = (...more: string[]) => Number(repo.git('rev-list', '--count', ...more, 'main'));
    expect([count(), count('--merges')]).toEqual([commits, merges]);
    expect([await repo.readFile('a.txt'), await repo.readFile('c.txt')]).toEqual(['b', 'c']);
    expect(numbers(await repo.api('GET', '/issues'))).toEqual([3]);
  });

  it('knows of a conflict only when asked again', async () => {
    await repo.openPull({ title: 'Fix', files: { 'README.md': 'Ours\n' } });
    const ask = async () => (await repo.api('GET', '/pulls/1')).mergeable;
    expect([await ask(), await ask()]).toEqual([null, true]);
    await repo.commit('main', { 'README.md': 'Theirs\n' });
    expect([await ask(), await ask()]).toEqual([null, false]);
    expect(await statusOf('PUT ~/pulls/1/merge')).toBe(405);
    expect(await statusOf('PUT ~/pulls/1/update-branch')).toBe(422);
  });

  it('holds everyone to a ruleset', async () => {
    await repo.ruleset({ checks: ['ci'], approvals: 1, strict: true, methods: ['squash'] });
    const { headSha, branch } = await repo.openPull({ title: 'Fix' });
    await repo.commit('main', { 'new.txt': 'new' });
    expect(await mergeState(1)).toBe('behind');
    expect(await statusOf('PUT ~/pulls/1/update-branch', { expected_head_sha: headSha })).toBe(202);
    const sha = (await repo.tip(branch))!;
    await repo.checkRun(sha, 'ci', 'skipped');
    await repo.review(1, { as: 'outsider' });
    expect(await mergeState(1)).toBe('blocked');
    expect(await statusOf('PUT ~/pulls/1/merge', { merge_method: 'squash' })).toBe(405);
    await repo.review(1, { as: 'maintainer' });
    expect(await mergeState(1)).toBe('clean');
    await repo.status(sha, 'optional', 'failure');
    expect(await mergeState(1)).toBe('unstable');
    expect(await statusOf('PUT ~/pulls/1/merge', { merge_method: 'merge' })).toBe(405);
    expect(await statusOf('PUT ~/pulls/1/merge', { merge_method: 'squash' })).toBe(200);
  });

  it('lets an admin past classic protection', async () => {
    await repo.protect({ checks: ['ci'] });
    await repo.openPull({ title: 'Fix' });
    await expect(repo.api('PUT', '/pulls/1/merge', {}, 'collaborator')).rejects.toThrow('405');
    expect(await statusOf('PUT ~/pulls/1/merge')).toBe(200);
  });

  it('merges in the background, with the layers below in a stack', async () => {
    const lower = await repo.openPull({ title: 'Lower' });
    await repo.openPull({ title: 'Upper', base: lower.branch, files: { 'upper.txt': 'upper' } });
    await repo.stack(1, 2);
    github.switches.holdBackground = true;
    const started = await send('PUT ~/pulls/2/merge-async');
    const poll = async () =>
      (await send(`GET ~/pulls/2/merge-async/${started.body.details.uuid}`)).body.status;
    expect([started.status, await statusOf('PUT ~/pulls/2/merge-async'), await poll()]).toEqual([
      202,
      409,
      'pending',
    ]);
    github.runBackground();
    expect([await poll(), await repo.readFile('upper.txt')]).toEqual(['merged', 'upper']);
    expect(await repo.api('GET', '/pulls/1')).toMatchObject({ merged: true, stack: { position: 1 } });
    github.switches.mergeAsync = false;
    expect(await statusOf('PUT ~/pulls/2/merge-async')).toBe(404);
  });

  it('queues by either API, and merges when the queue drains', async () => {
    await repo.ruleset({ mergeQueue: 'squash' });
    for (const title of ['a', 'b']) await repo.openPull({ title });
    expect(await statusOf('PUT ~/pulls/1/merge')).toBe(405);
    await send('PUT ~/pulls/1/merge-async');
    const { data } = await graphql(
      'mutation ($id: ID!) { enqueuePullRequest(input: { pullRequestId: $id }) { mergeQueueEntry { position } } }',
      { id: (await repo.pull(2)).node_id },
    );
    expect(data.enqueuePullRequest.mergeQueueEntry.position).toBe(2);
    expect(await repo.drainQueue({ fail: [2] })).toEqual([1]);
    expect(await repo.pulls()).toMatchObject([{ merged: false, queued: false }, { mergedBy: 'squash' }]);
  });
});

describe('GraphQL', () => {
  it('runs a query and charges its points', async () => {
    await repo.openIssue({ title: 'Bug' });
    const { headSha } = await repo.openPull({ title: 'Fix', body: 'Fixes #1', as: BOT });
    await repo.checkRun(headSha, 'ci', 'failure');
    const query = `{ rateLimit { cost } repository(owner: "acme", name: "app") {
      missing: pullRequest(number: 1) { id }
      pullRequests(first: 100, states: OPEN) { nodes {
        mergeable mergeStateStatus author { login }
        closingIssuesReferences(first: 5) { nodes { number } }
        commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
      } } } }`;
    const { data, errors } = await graphql(query);
    expect(errors).toMatchObject([{ type: 'NOT_FOUND', path: ['repository', 'missing'] }]);
    expect([data.rateLimit.cost, github.quota('graphql').used, github.quota().used]).toEqual([2, 2, 0]);
    expect(data.repository.pullRequests.nodes).toEqual([
      {
        mergeable: 'UNKNOWN',
        mergeStateStatus: 'UNKNOWN',
        author: { login: 'dependabot' },
        closingIssuesReferences: { nodes: [{ number: 1 }] },
        commits: { nodes: [{ commit: { statusCheckRollup: { state: 'FAILURE' } } }] },
      },
    ]);
    expect((await graphql(query)).data.repository.pullRequests.nodes[0].mergeStateStatus).toBe('UNSTABLE');
  });

  it.each([
    ['{ viewer { nickname } }', 'Cannot query field'],
    ['{ viewer { bio } }', 'does not resolve User.bio'],
    ['{ repository(owner: "a", name: "b") { issues { nodes { id } } } }', '`first` or `last`'],
    ['{ repository(owner: "a", name: "b") { issues(first: 101) { nodes { id } } } }', 'outside the limit'],
  ])('records %s as a violation', async (query, words) => {
    expect((await graphql(query)).errors[0].message).toContain(words);
    await expect(github.stop()).rejects.toThrow(words);
  });
});

describe('credentials', () => {
  it('refuses each kind of token in its own way', async () => {
    await repo.configure({ private: true, freePlan: true });
    const narrow = { token: await github.createToken('maintainer', ['public_repo']) };
    const readOnly = { token: await github.createToken('maintainer', { readOnly: true }) };
    expect(await statusOf('GET /user', undefined, { token: 'unknown' })).toBe(401);
    expect(await send('GET ~', undefined, narrow)).toMatchObject({
      status: 404,
      headers: { 'x-oauth-scopes': 'public_repo' },
    });
    expect((await send('GET ~/issues', undefined, readOnly)).headers).not.toHaveProperty('x-oauth-scopes');
    expect(await send('POST ~/issues', { title: 'a' }, readOnly)).toMatchObject({
      status: 403,
      headers: { 'x-accepted-github-permissions': 'issues=write' },
    });
    expect(await statusOf('GET ~/commits/main/check-runs', undefined, readOnly)).toBe(403);
    expect((await send('GET ~/rules/branches/main')).body.message).toMatch(/^Upgrade/);
  });

  it("trades an App's signed token for one that expires", async () => {
    github.setTime(Date.now());
    const [app, stranger] = [await github.createApp(), await github.createApp({ slug: 'stranger' })];
    const id = await app.install('acme', ['acme/app']);
    const sign = (privateKey: string) => createAppAuth({ appId: app.id, privateKey })({ type: 'app' });
    const jwt = await sign(app.privateKey);
    expect(await statusOf('GET /app', undefined, await sign(stranger.privateKey))).toBe(401);
    expect((await send('GET /app', undefined, jwt)).body.slug).toBe('test-app');
    expect((await send('GET /app/installations', undefined, jwt)).body).toMatchObject([{ id }]);
    expect((await send('GET ~/installation', undefined, jwt)).body.id).toBe(id);
    const { body: installed } = await send(`POST /app/installations/${id}/access_tokens`, undefined, jwt);
    await github.createRepo();
    expect((await send('GET /installation/repositories', undefined, installed)).body.total_count).toBe(1);
    expect((await send('POST ~/issues', { title: 'a' }, installed)).body.user.login).toBe('test-app[bot]');
    expect(await statusOf('GET /user', undefined, installed)).toBe(403);
    github.advance(3_600_000);
    expect([
      await statusOf('GET ~', undefined, installed),
      await statusOf('GET /app', undefined, jwt),
    ]).toEqual([401, 401]);
  });

  it('runs the device flow to each of its ends', async () => {
    const client_id = await github.createOAuthApp();
    async function begin() {
      const { device_code } = (
        await send(`POST ${github.url}/login/device/code`, { client_id, scope: 'repo' })
      ).body;
      const fields = { client_id, device_code, grant_type: 'urn:ietf:params:oauth:grant-type:device_code' };
      return async (seconds: number) => {
        github.advance(seconds * 1000);
        return (await send(`POST ${github.url}/login/oauth/access_token`, fields)).body;
      };
    }
    let poll = await begin();
    expect((await poll(5)).error).toBe('authorization_pending');
    expect(await poll(1)).toMatchObject({ error: 'slow_down', interval: 10 });
    github.device.approve();
    const token = (await poll(10)).access_token;
    expect((await send('GET /user', undefined, { token })).headers['x-oauth-scopes']).toBe('repo');
    poll = await begin();
    github.device.deny();
    expect([(await poll(5)).error, (await poll(900)).error]).toEqual(['access_denied', 'expired_token']);
  });
});

it.skipIf(noGh)('is read to the last page by the real gh', async () => {
  for (let count = 0; count < 250; count++) await repo.openIssue({ title: `Issue ${count}` });
  const env = {
    ...(await throwAwayGh()).env,
    HOME: temporaryFolder(),
    GH_HOST: new URL(github.url).host,
    GH_ENTERPRISE_TOKEN: github.token,
    GH_NO_UPDATE_NOTIFIER: '1',
    DO_NOT_TRACK: '1',
  };
  const address = `${github.url}/api/v3/repos/acme/app/issues`;
  const { stdout } = await run('gh', ['api', '--paginate', '--jq', '.[].number', address], {
    env,
    cwd: env.HOME,
  });
  expect(stdout.trim().split('\n').map(Number)).toEqual(numbers(await repo.issues()));
  expect(github.requests.map(({ status }) => status)).toEqual([200, 200, 200]);
});
