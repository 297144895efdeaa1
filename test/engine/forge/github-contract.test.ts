import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { validate } from '@octokit/graphql-schema';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { locateInstallation } from '../../../engine/config/installation.ts';
import { GITHUB_URL } from '../../../engine/contract/settings.ts';
import { connectServer } from '../../../engine/forge/connect.ts';
import { ENQUEUE, pullStatesQuery } from '../../../engine/forge/github/queries.ts';
import { Mirror } from '../../../engine/git/mirror.ts';
import { openStore } from '../../../engine/store/store.ts';
import { quotas } from '../../../engine/store/tables/forge-state.ts';
import { removeTemporaryFolders, temporaryFolder, type Files } from '../../support/git.ts';
import { startGitHub, type GitHub } from '../../support/github/index.ts';
import { startLogStore } from '../../support/github/log-store.ts';
import { commitOn, expectFailure, forgeContract, mergeWhenReady, propose } from './contract.ts';

afterAll(removeTemporaryFolders);

function connect(url: string, token: string, repo: string) {
  const store = openStore(':memory:', locateInstallation().migrations);
  onTestFinished(() => store.close());
  const credential = { source: 'the test', token: async () => token, forget() {} };
  const settings = { kind: 'github', url, auth: 'keychain', poll: 55_000 } as const;
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  const forge = connectServer({ forge: 'hub', settings, credential, store, now: Date.now }).open(
    repo,
    mirror,
  );
  async function moveBase(files: Files) {
    const sha = await commitOn(mirror, await forge.fetchBranch('main'), files);
    await forge.push('main', sha);
    return sha;
  }
  return { forge, mirror, moveBase, store };
}

it("every query fits GitHub's schema", () => {
  expect([ENQUEUE, pullStatesQuery([1, 2])].flatMap((query) => validate(query))).toEqual([]);
});

it('no request leaves once the headers of a limit have come', async () => {
  const paths: string[] = [];
  const replies: ServerResponse[] = [];
  const server = createServer((request, reply) => {
    paths.push(request.url!);
    replies.push(reply);
    reply.writeHead(403, { 'retry-after': '3600', 'content-type': 'application/json' }).flushHeaders();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { forge, store } = connect(url, 'token', 'acme/api');

  const first = expectFailure(forge.labels(), 'limited', 'limiting requests');
  await expect
    .poll(() => store.db.select().from(quotas).get()?.blockedUntil, { timeout: 20_000 })
    .toBeTruthy();
  await expectFailure(forge.describe(), 'limited', 'limiting requests');
  replies[0]!.end('{}');
  await first;
  expect(paths).toHaveLength(1);
});

describe('the GitHub forge, on the stand-in', () => {
  let github: GitHub;
  beforeAll(async () => void (github = await startGitHub({ pageSize: 3 })));
  afterAll(() => github.stop());

  async function create() {
    const repo = await github.createRepo({ private: true });
    const subject = connect(github.url, github.token, repo.name);
    return { ...subject, repo, moveBase: (files: Files) => repo.commit('main', files) };
  }

  forgeContract(create);

  it('merges the plain way on a server that has no asynchronous merge', async () => {
    github.switches.mergeAsync = false;
    onTestFinished(() => void (github.switches.mergeAsync = true));
    const subject = await create();
    const { pull, sha } = await propose(subject);
    await mergeWhenReady(subject.forge, pull.number, sha);
    expect(await subject.repo.pulls()).toMatchObject([{ merged: true }]);
  });

  it('adds up both kinds of branch rules', async () => {
    const { forge, repo } = await create();
    await repo.protect({ checks: ['build'], strict: true });
    await repo.ruleset({ checks: ['lint'], approvals: 2, methods: ['squash'] });
    const rules = await forge.rules('main');
    expect(rules).toMatchObject({ strict: true, requiredApprovals: 2, mergeMethods: ['squash'] });
    expect(rules.requiredChecks.toSorted()).toEqual(['build', 'lint']);
  });

  it("reads a fork's pull request, with its reviews, check runs and statuses", async () => {
    const { forge, repo } = await create();
    await repo.configure({ private: false });
    const { number, headSha } = await repo.openPull({ title: 'From outside', as: 'outsider' });
    await repo.review(number, { event: 'REQUEST_CHANGES', body: 'Not yet' });
    await repo.checkRun(headSha, 'build', 'in_progress');
    await repo.status(headSha, 'build', 'failure');
    expect(await forge.item({ kind: 'pr', number })).toMatchObject({
      author: 'outsider',
      pull: { fromFork: true },
    });
    expect(await forge.fetchPull(number)).toBe(headSha);
    expect(await forge.reviews(number)).toMatchObject([{ verdict: 'changes-requested', sha: headSha }]);
    expect((await forge.checks(headSha)).map(({ state }) => state)).toEqual(['pending', 'failed']);
    expect([await forge.canWrite('outsider'), await forge.canWrite('collaborator')]).toEqual([false, true]);
  });

  it("reads a failed job's log without handing the token on, and else what GitHub says of the check", async () => {
    const { forge, repo } = await create();
    const store = await startLogStore();
    onTestFinished(() => store.stop());
    const sha = await forge.fetchBranch('main');
    const annotations = [{ path: 'sum.ts', line: 3, message: 'Off by one' }];
    await repo.failJob(sha, 'test', { logUrl: store.put('An earlier try') });
    await repo.failJob(sha, 'test', { logUrl: store.put('FAIL\nPost job cleanup.\ngit'), annotations });
    await repo.failJob(sha, 'expired', { annotations });
    await repo.failJob(sha, 'silent');
    await repo.checkRun(sha, 'cover', 'failure', store.put('Not to be read'), 'Coverage fell');
    await repo.checkRun(sha, 'lint', 'success', null, 'Fine');
    await repo.status(sha, 'deploy', 'error', store.put('Not to be read'), 'No disk space');
    const texts = async (...names: string[]) => (await forge.checkLogs(sha, names)).map(({ text }) => text);
    expect(await texts('test', 'expired', 'silent', 'cover', 'lint', 'deploy')).toEqual([
      'FAIL',
      'sum.ts:3: Off by one',
      null,
      expect.stringContaining('Coverage fell'),
      null,
      'No disk space',
    ]);
    expect(store.requests).toHaveLength(1);
    expect(store.requests[0]).not.toHaveProperty('authorization');

    github.inject({
      match: '/logs',
      status: 403,
      body: { message: 'Resource not accessible by integration' },
    });
    expect(await texts('test')).toEqual(['sum.ts:3: Off by one']);
    const narrow = connect(github.url, await github.createToken('maintainer', { readOnly: true }), repo.name);
    expect(await narrow.forge.checkLogs(sha, ['test'])).toEqual([{ name: 'test', text: null }]);
  });

  it('reads sub-issues and dependencies, and writes on after a rename', async () => {
    const { forge, repo } = await create();
    for (const title of ['Epic', 'Child', 'Blocker']) await repo.openIssue({ title });
    await repo.addSubIssue(1, 2);
    await repo.addDependency(1, 3);
    const epic = { kind: 'issue', number: 1 } as const;
    expect(await forge.item(epic)).toMatchObject({
      children: [{ number: 2 }],
      blockedBy: [{ number: 3, open: true }],
    });
    await repo.rename(`renamed-${repo.id}`);
    await forge.comment(epic, 'Still here');
    expect(await repo.comments(1)).toHaveLength(1);
    expect((await forge.describe()).name).toBe(repo.name);
  });

  it('names the scope that a push of a workflow lacks', async () => {
    const { name } = await github.createRepo();
    const subject = connect(github.url, await github.createToken('maintainer', ['repo']), name);
    await expectFailure(
      propose(subject, { '.github/workflows/ci.yml': 'on: push\n' }),
      'unauthorized',
      /workflow/,
    );
  });
});

const { SKEP_TEST_GITHUB_TOKEN: realToken, SKEP_TEST_GITHUB_OWNER: realOwner } = process.env;

// Each test makes a private scratch repository in this organisation, and deletes only that one.
describe.runIf(realToken && realOwner)('the GitHub forge, on real GitHub', () => {
  async function api(method: string, path: string, body?: object) {
    const headers = { authorization: `token ${realToken}` };
    const response = await fetch(`https://api.github.com${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok)
      throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  }

  forgeContract(async () => {
    const name = `skep-scratch-${randomUUID()}`;
    await api('POST', `/orgs/${realOwner}/repos`, { name, private: true, auto_init: true });
    onTestFinished(() => api('DELETE', `/repos/${realOwner}/${name}`));
    return connect(GITHUB_URL, realToken!, `${realOwner}/${name}`);
  });
});
