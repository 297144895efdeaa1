import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { createGiteaForge, type GiteaOptions } from '../../../engine/forge/gitea/index.ts';
import { Mirror } from '../../../engine/git/mirror.ts';
import { startFlakyProxy, type FlakyProxy } from '../../support/flaky-proxy.ts';
import { removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../../support/gitea.ts';
import { failJobs } from '../../support/gitea-runner.ts';
import { commitOn, expectFailure, forgeContract, mergeWhenReady, propose } from './contract.ts';

const skip = await giteaSkipReason('The Gitea forge');
afterAll(removeTemporaryFolders);

describe.skipIf(skip)('the Gitea forge', () => {
  let gitea: Gitea;
  let proxy: FlakyProxy;

  beforeAll(async () => {
    gitea = await startGitea({ pageSize: 3 });
    proxy = await startFlakyProxy(gitea.url);
  });
  afterEach(() => {
    proxy.heal();
    proxy.requests.length = 0;
  });
  afterAll(() => Promise.all([proxy?.stop(), gitea?.stop()]));

  function connect(repo: string, options: Partial<GiteaOptions> = {}) {
    const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
    const token = async () => gitea.token;
    const forge = createGiteaForge({
      url: `${proxy.url}/`,
      token,
      tokenSource: 'GITEA_TOKEN',
      repo,
      mirror,
      ...options,
    });
    return { forge, mirror };
  }

  async function create(options?: Parameters<Gitea['createRepo']>[0]) {
    const repo = await gitea.createRepo(options);
    return { repo, ...connect(repo.name) };
  }

  it("reads a failed job's log, and else the description of its status", async () => {
    const { forge, repo } = await create({ private: true });
    const job = '{ runs-on: test, steps: [{ run: "false" }] }';
    const workflow = `{ name: CI, on: push, jobs: { lint: ${job}, test: ${job} } }`;
    const sha = await repo.commit('main', { '.gitea/workflows/ci.yml': workflow });
    const failure = ['\x1b[31mFAIL\x1b[0m', '  ❌  Failure - Main false'];
    await failJobs(gitea, repo.name, { lint: ['Unused name'], test: [...failure, 'Cleaning up container'] });
    const deploy = { context: 'deploy', state: 'error', description: 'No disk space' };
    const target = `${proxy.url}/elsewhere/actions/runs/99/jobs/0`;
    await gitea.api('POST', `/repos/${repo.name}/statuses/${sha}`, { ...deploy, target_url: target });
    const names = ['CI / test (push)', 'CI / lint (push)', 'deploy'];
    const texts = async () => (await forge.checkLogs(sha, names)).map(({ text }) => text);
    expect(await texts()).toEqual(['FAIL\n  ❌  Failure - Main false', 'Unused name', 'No disk space']);
    expect(JSON.stringify(proxy.requests)).not.toContain('elsewhere');

    void proxy.inject(/actions/, { refuse: 404 });
    expect((await texts())[0]).toMatch(/^Failing after/);
  });

  it("reads a branch's protection and a pull request's reviews", async () => {
    const subject = await create();
    const { forge, repo } = subject;
    const { pull, sha } = await propose(subject);
    const protection = { enable_status_check: true, status_check_contexts: ['build'], required_approvals: 1 };
    await repo.api('POST', '/branch_protections', {
      rule_name: 'main',
      block_on_outdated_branch: true,
      ...protection,
    });
    await repo.api(
      'POST',
      `/pulls/${pull.number}/reviews`,
      { event: 'APPROVED', commit_id: sha },
      'collaborator',
    );
    expect(await forge.rules('main')).toMatchObject({
      requiredChecks: ['build'],
      requiredApprovals: 1,
      strict: true,
    });
    expect(await forge.reviews(pull.number)).toMatchObject([
      { author: 'collaborator', verdict: 'approved', sha },
    ]);
  });

  const withToken = (repo: string, token: string) => connect(repo, { token: async () => token });

  forgeContract(async () => {
    const subject = await create({ private: true });
    return { ...subject, moveBase: (files) => subject.repo.commit('main', files) };
  });

  describe('reading', () => {
    it('misses no issue when one closes between two pages', async () => {
      const { forge, repo } = await create();
      for (let count = 1; count <= 8; count++) await repo.openIssue({ title: `Issue ${count}` });
      const closing = proxy.inject(/GET .*\/issues\?.*page=2/, { before: () => repo.close(8) });
      const { items, cursor } = await forge.changes(null);
      await closing;
      expect(items.map(({ number }) => number)).toEqual(expect.arrayContaining([1, 2, 3, 4, 5, 6, 7]));
      expect((await forge.changes(cursor)).items.find(({ number }) => number === 8)?.state).toBe('closed');
    });

    it('reads comments, checks and pull requests past the first page', async () => {
      const { forge, repo } = await create();
      const pulls = [];
      for (const title of ['One', 'Two', 'Three', 'WIP: Four']) pulls.push(await repo.openPull({ title }));
      const { number, headSha } = pulls[0]!;
      await repo.status(headSha, 'success', 'failure');
      for (const state of ['success', 'pending', 'failure', 'error', 'skipped'] as const) {
        await repo.status(headSha, state, state, state === 'error' ? 'javascript:void 0' : `/runs/${state}`);
        await repo.comment(number, state, 'outsider');
      }
      const checks = await forge.checks(headSha);
      expect(checks.toSorted((a, b) => a.name.localeCompare(b.name))).toEqual([
        { name: 'error', state: 'failed', url: null },
        { name: 'failure', state: 'failed', url: `${proxy.url}/runs/failure` },
        { name: 'pending', state: 'pending', url: `${proxy.url}/runs/pending` },
        { name: 'skipped', state: 'skipped', url: `${proxy.url}/runs/skipped` },
        { name: 'success', state: 'passed', url: `${proxy.url}/runs/success` },
      ]);
      expect((await forge.comments({ kind: 'pr', number })).map(({ author }) => author)).toEqual(
        Array(5).fill('outsider'),
      );
      const { items } = await forge.changes(new Date(Date.now() + 3_600_000).toISOString());
      expect(items).toHaveLength(4);
      expect(items.filter(({ pull }) => pull?.draft)).toMatchObject([
        { number: 4, pull: { mergeable: null } },
      ]);
      expect(await forge.openedByViewer('pr', 0)).toEqual([]);
    });

    it('reads a pull request from a fork', async () => {
      const { forge, mirror, repo } = await create();
      const { full_name: fork } = await repo.api<{ full_name: string }>('POST', '/forks', {}, 'outsider');
      await gitea.api('POST', `/repos/${fork}/contents/new.txt`, { content: btoa('new\n') }, 'outsider');
      await repo.api(
        'POST',
        '/pulls',
        { title: 'From afar', head: 'outsider:main', base: 'main' },
        'outsider',
      );
      expect(await forge.item({ kind: 'pr', number: 1 })).toMatchObject({
        author: 'outsider',
        pull: { fromFork: true },
      });
      expect(await mirror.readFile(await forge.fetchPull(1), 'new.txt')).toBe('new\n');
    });

    it('tells a deleted issue from a deleted repository, and copes with features that are off', async () => {
      const { forge, repo } = await create();
      const issue = await forge.openIssue({ title: 'Soon gone', body: '' });
      await repo.api('DELETE', `/issues/${issue.number}`);
      expect(await forge.item(issue)).toBeNull();
      await repo.api('PATCH', '', { has_issues: false, has_pull_requests: false });
      expect((await forge.changes(null)).items).toEqual([]);
      await expectFailure(forge.openIssue({ title: 'No', body: '' }), 'missing', 'turned off');
      await repo.api('DELETE', '');
      await expectFailure(forge.item(issue), 'missing', 'was not found');
      await expectFailure(forge.changes(null), 'missing', 'was not found');
    });
  });

  describe('who can write', () => {
    async function writers(repo: string, viewer: string, logins: string[]) {
      const { forge } = withToken(
        repo,
        await gitea.createToken(viewer, [
          'write:repository',
          'write:issue',
          'read:user',
          'read:organization',
        ]),
      );
      const verdicts = await Promise.all(logins.map((login) => forge.canWrite(login)));
      return logins.filter((_, index) => verdicts[index]);
    }

    it.each(['maintainer/own', 'acme/shared'])(
      'is the same for an administrator and a collaborator of %s',
      async (name) => {
        const repo = await gitea.createRepo({ name });
        await Promise.all(['reader', 'outsider'].map(gitea.createAccount));
        await repo.api('PUT', '/collaborators/reader', { permission: 'read' });
        for (const viewer of ['maintainer', 'collaborator']) {
          const logins = ['Maintainer', 'collaborator', 'reader', 'outsider', 'Ghost'];
          expect(await writers(name, viewer, logins)).toEqual(['Maintainer', 'collaborator']);
        }
      },
    );

    it('leaves out a team that only reads, although its members can be assigned', async () => {
      const repo = await gitea.createRepo({ name: 'guild/project' });
      const teams = { read: ['reader'], write: ['writer', 'colleague'] };
      for (const [permission, members] of Object.entries(teams)) {
        const units_map = { 'repo.code': permission, 'repo.issues': permission, 'repo.pulls': permission };
        const team = { name: permission, permission, units_map, includes_all_repositories: true };
        const { id } = await gitea.api<{ id: number }>('POST', '/orgs/guild/teams', team);
        for (const member of members) {
          await gitea.createAccount(member);
          await gitea.api('PUT', `/teams/${id}/members/${member}`);
        }
      }
      expect(await repo.api('GET', '/assignees')).toContainEqual(
        expect.objectContaining({ login: 'reader' }),
      );
      expect(await writers(repo.name, 'writer', ['reader', 'colleague'])).toEqual(['colleague']);
      expect(await writers(repo.name, 'collaborator', ['reader'])).toEqual([]);
    });

    it('is not decided by a failed read', async () => {
      const { forge } = await create();
      void proxy.inject(/permission/, { refuse: 503 });
      await expectFailure(forge.canWrite('collaborator'), 'unreachable', 'server error');
    });
  });

  describe('writing', () => {
    it('loses no write to a renamed repository', async () => {
      const { forge, mirror, repo } = await create();
      const sha = await commitOn(mirror, await forge.fetchBranch('main'), { 'a.txt': 'a\n' });
      await repo.api('PATCH', '', { name: 'renamed' });
      await connect(repo.name).forge.openIssue({ title: 'After the rename', body: '' });
      await forge.push('skep/fix', sha);
      expect(await gitea.api('GET', '/repos/acme/renamed/issues')).toMatchObject([
        { title: 'After the rename' },
      ]);
      expect(await gitea.api('GET', '/repos/acme/renamed/branches/skep/fix')).toMatchObject({
        commit: { id: sha },
      });
    });

    it.each(['drop', 'truncate'] as const)(
      'does not repeat a write after a %s of its reply',
      async (reply) => {
        const { forge, repo } = await create();
        const since = Date.now();
        void proxy.inject(/POST .*\/issues$/, { reply });
        await expectFailure(forge.openIssue({ title: 'Once', body: '' }), 'unreachable', proxy.url);
        expect(await repo.issues()).toHaveLength(1);
        expect(await forge.openedByViewer('issue', since)).toMatchObject([{ title: 'Once' }]);
      },
    );

    it('pushes through the configured address, survives a lost reply, and stores no token', async () => {
      const { forge, mirror, repo } = await create({ private: true });
      const sha = await commitOn(mirror, await forge.fetchBranch('main'), { 'a.txt': 'a\n' });
      void proxy.inject(/POST .*git-receive-pack/, { reply: 'drop' });
      await expectFailure(forge.push('skep/fix', sha), 'unreachable', 'git push failed');
      expect(await repo.tip('skep/fix')).toBe(sha);
      await forge.push('skep/fix', sha);
      expect(readFileSync(join(mirror.path, 'config'), 'utf8')).not.toContain(gitea.token);
    });

    it('uses a label that exists, and removes every label of a name', async () => {
      const { forge, repo } = await create({ name: 'labelled/project' });
      await gitea.api('POST', '/orgs/labelled/labels', { name: 'shared', color: '#111111' });
      for (const color of ['#222222', '#333333']) await repo.api('POST', '/labels', { name: 'hold', color });
      const issue = await forge.openIssue({ title: 'An issue', body: '' });
      await forge.addLabel(issue, 'shared');
      await forge.addLabel(issue, 'hold');
      await forge.removeLabel(issue, 'hold');
      expect((await forge.item(issue))!.labels).toEqual(['shared']);
      expect(await repo.api('GET', '/labels')).toHaveLength(2);
    });

    it('does not merge a commit that arrives after its own check', async () => {
      const subject = await create();
      const { pull, sha } = await propose(subject);
      void proxy.inject(/POST .*\/merge$/, {
        before: () => subject.repo.commit('skep/fix', { 'late.txt': 'late\n' }),
      });
      await expectFailure(mergeWhenReady(subject.forge, pull.number, sha), 'rejected', 'has changed since');
      expect(await subject.repo.pulls()).toMatchObject([{ merged: false }]);
    });

    it("obeys the repository's rules and its merge method", async () => {
      const subject = await create();
      const { forge, mirror, repo } = subject;
      const base = await forge.fetchBranch('main');
      await repo.api('PATCH', '', { has_pull_requests: true, default_merge_style: 'squash' });
      const rule = { rule_name: 'main', enable_status_check: true, status_check_contexts: ['ci'] };
      await repo.api('POST', '/branch_protections', rule);
      const { pull, sha } = await propose(subject);
      await expectFailure(forge.push('main', sha), 'rejected', 'protected branch');
      await expectFailure(mergeWhenReady(forge, pull.number, sha), 'rejected', /status checks/i);

      await repo.status(sha, 'ci', 'success');
      const blocker = await repo.openIssue({ title: 'First this' });
      const [owner, name] = repo.name.split('/');
      await repo.api('POST', `/issues/${pull.number}/dependencies`, { owner, repo: name, index: blocker });
      await expectFailure(mergeWhenReady(forge, pull.number, sha), 'rejected', `depends on #${blocker}`);

      await repo.close(blocker);
      await mergeWhenReady(forge, pull.number, sha);
      expect(await mirror.subjects(base, await forge.fetchBranch('main'))).toEqual([
        `Fix it (#${pull.number})`,
      ]);
    });
  });

  describe('names the cause of', () => {
    it('a bad token, without repeating it', async () => {
      const { name } = await gitea.createRepo({ private: true });
      const { forge } = withToken(name, 'f'.repeat(40));
      for (const attempt of [() => forge.describe(), () => forge.fetchBranch('main')]) {
        const error = await expectFailure(
          attempt(),
          'unauthorized',
          'does not accept the token from GITEA_TOKEN',
        );
        expect(error.message).not.toContain('ffff');
      }
      await expectFailure(
        withToken(name, 'two\nlines').forge.describe(),
        'unauthorized',
        'characters that no token has',
      );
      const unset = new Error('GITEA_TOKEN is not set');
      const tokenless = connect(name, { token: () => Promise.reject(unset) }).forge;
      await expect(tokenless.describe()).rejects.toBe(unset);
      await expect(tokenless.fetchBranch('main')).rejects.toBe(unset);
    });

    it('a missing scope or missing access', async () => {
      const { name } = await gitea.createRepo();
      const { forge, mirror } = withToken(name, await gitea.createToken('maintainer', ['read:repository']));
      await expectFailure(forge.describe(), 'unauthorized', 'lacks the read:user scope');
      await expectFailure(
        forge.openIssue({ title: 'No', body: '' }),
        'unauthorized',
        'lacks the write:issue scope',
      );
      const sha = await commitOn(mirror, await forge.fetchBranch('main'), { 'a.txt': 'a\n' });
      await expectFailure(forge.push('skep/fix', sha), 'unauthorized', 'write:repository');
      expect(await withToken(name, await gitea.createToken('outsider')).forge.describe()).toMatchObject({
        defaultBranch: 'main',
        private: false,
        viewer: 'outsider',
        canPush: false,
      });
    });

    it('a missing or empty repository', async () => {
      const missing = connect('acme/absent').forge;
      await expectFailure(missing.describe(), 'missing', 'acme/absent was not found');
      await expectFailure(missing.fetchBranch('main'), 'missing', 'acme/absent was not found');
      const empty = (await create({ files: null })).forge;
      await expectFailure(empty.describe(), 'rejected', 'is empty');
      await expectFailure(empty.fetchBranch('main'), 'rejected', 'is empty');
    });

    it('a server that is down, silent or limiting requests', async () => {
      const stopped = await startFlakyProxy(gitea.url);
      await stopped.stop();
      const { forge } = connect('acme/any', { url: stopped.url });
      await expectFailure(forge.describe(), 'unreachable', /Cannot reach .*ECONNREFUSED/);
      await expectFailure(forge.fetchBranch('main'), 'unreachable', 'Cannot reach');
      void proxy.inject(/acme\/limited/, { refuse: 429 });
      await expectFailure(connect('acme/limited').forge.describe(), 'busy', 'limiting requests');
      void proxy.inject(/acme\/silent/, { reply: 'hold' });
      await expectFailure(
        connect('acme/silent', { timeoutMs: 100 }).forge.describe(),
        'unreachable',
        'timed out',
      );
    });

    it('an address that is not Gitea', async () => {
      const { name } = await gitea.createRepo();
      await expectFailure(
        connect(name, { url: `${proxy.url}/${name}` }).forge.describe(),
        'rejected',
        'does not look like',
      );
      for (const status of [302, 401]) {
        void proxy.inject(/./, { refuse: status });
        await expectFailure(connect(name).forge.describe(), 'rejected', 'does not look like');
      }
    });
  });
});

describe.skipIf(skip)('the Gitea forge, on the queue that users have', () => {
  let gitea: Gitea;
  beforeAll(async () => void (gitea = await startGitea({ defaultQueue: true })));
  afterAll(() => gitea?.stop());

  it('tells a check in progress from a conflict', async () => {
    const repo = await gitea.createRepo();
    await expect.poll(() => repo.api('GET', ''), { timeout: 180_000 }).toMatchObject({ empty: false });
    const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
    const forge = createGiteaForge({
      url: gitea.url,
      token: async () => gitea.token,
      tokenSource: 'GITEA_TOKEN',
      repo: repo.name,
      mirror,
    });
    const winner = await propose({ forge, mirror }, { 'README.md': 'first\n' }, { branch: 'skep/first' });
    const loser = await propose({ forge, mirror }, { 'README.md': 'second\n' }, { branch: 'skep/second' });
    const newer = await commitOn(mirror, winner.sha, { 'more.txt': 'more\n' });
    await forge.push('skep/first', newer);
    expect(await forge.fetchPull(winner.pull.number)).toBe(newer);

    await mergeWhenReady(forge, winner.pull.number, newer);
    await expectFailure(forge.merge(loser.pull.number, loser.sha), 'rejected', 'conflicts in README.md');
    expect(await repo.readFile('README.md')).toBe('first\n');
  });
});
