import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../support/github/index.ts';
import { shellAgent, Skep, until } from '../../support/skep.ts';
import { COMMIT_FIX } from './local-project.ts';

/** Skep's pull request for one issue, on the GitHub stand-in, with an admin's token. */
async function readyPull(repoSettings = {}) {
  const github = await startGitHub();
  const repo = await github.createRepo({ files: { 'answer.txt': '41\n' } });
  await repo.openIssue({ title: 'The answer is wrong' });
  const settings = {
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN' } },
    repos: [{ name: repo.name, forge: 'hub', verify: 'true', ...repoSettings }],
    ...shellAgent(COMMIT_FIX),
  };
  const skep = await new Skep(settings, { HUB_TOKEN: github.token }).start();
  onTestFinished(() => skep.quit().then(() => github.stop()));
  const issue = `${repo.name}#1`;
  await skep.fix(issue);
  const { ref, headSha } = (await skep.itemReaches(issue, 'ready')).pull!;
  const read = () => skep.call('items.get', { item: ref });
  const merge = (sha = headSha) => skep.call('items.merge', { item: ref, headSha: sha });
  return { github, repo, skep, issue, ref, headSha, read, merge };
}

test("rules that GitHub would let an admin's token past still stop a merge", async () => {
  const { repo, skep, ref, headSha, read, merge } = await readyPull({ merge: 'rebase' });
  await repo.protect({ checks: ['build'], approvals: 1, strict: true });
  await expect(merge()).rejects.toThrow('Waits for build.');

  await repo.commit('main', { 'news.txt': 'news\n' });
  await until('it to be behind', async () => (await read()).lead === 'update');
  await skep.call('items.update', { item: ref, headSha });
  const updated = await until('the new head', async () =>
    [(await read()).pull!.headSha].find((sha) => sha !== headSha),
  );
  await repo.checkRun(updated, 'build', 'success');
  await read();
  await expect(merge(updated)).rejects.toThrow('approving review');

  await repo.review(2, { event: 'APPROVE' });
  await until('it to be ready', async () => (await read()).stage === 'ready');
  await merge(updated);
  expect(await repo.pulls()).toMatchObject([{ merged: true, mergedBy: 'rebase' }]);
});

test("in GitHub's merge queue it is not yet merged, and is tidied up once it is", async () => {
  const { repo, skep, issue, merge } = await readyPull();
  await repo.ruleset({ mergeQueue: true });
  await merge();
  expect(await skep.item(issue)).toMatchObject({ stage: 'merging', why: "In the forge's merge queue." });
  expect(await repo.branches()).toHaveLength(2);

  await repo.drainQueue();
  await skep.call('repos.sync', { repo: repo.name });
  await until('the branch to go', async () => (await repo.branches()).length === 1);
  expect(await skep.call('items.list', {})).toEqual([]);
});

test('a limit makes an action wait for its end, without a request meanwhile', async () => {
  const { github, repo, skep, issue } = await readyPull();
  github.secondaryLimit({ seconds: 3600 });
  await skep.call('items.comment', { item: issue, body: 'Later' });
  expect(await skep.call('outbox.list', {})).toMatchObject([{ reason: expect.stringMatching(/limit/i) }]);
  // A poll may have had requests under way. The forge's own tests show that none leaves after the first refusal.
  await skep.quit('SIGKILL');
  const sent = github.requests.length;
  await skep.start();
  await expect(skep.call('repos.sync', { repo: repo.name })).rejects.toThrow(/limit/i);
  expect(github.requests).toHaveLength(sent);
  expect(await skep.call('items.list', {})).toHaveLength(2);
});

test('nothing is written to another repository that has taken the name', async () => {
  const { github, repo, skep, issue } = await readyPull();
  const { name } = repo;
  await repo.rename('moved');
  const newcomer = await github.createRepo({ name });
  await newcomer.openIssue({ title: 'Unrelated' });
  await expect(skep.call('items.comment', { item: issue, body: 'Hello' })).rejects.toThrow(
    'another repository',
  );
  expect(await newcomer.comments(1)).toEqual([]);
});

test("an outsider's pull request covers an issue only in plain words, and can be overruled", async () => {
  const { repo, skep } = await readyPull();
  const number = await repo.openIssue({ title: 'Another' });
  const issue = `${repo.name}#${number}`;
  const pull = await repo.openPull({
    title: 'Mine',
    body: `<!-- Such as: Fixes #${number} -->`,
    as: 'outsider',
  });
  await skep.call('repos.sync', { repo: repo.name });
  expect((await skep.item(issue))!.stage).toBe('actionable');
  await repo.edit(pull.number, { body: `Fixes #${number}` });
  await skep.call('items.get', { item: `${repo.name}#${pull.number}` });
  await expect(skep.fix(issue)).rejects.toThrow('already covers it');
  await skep.runReaches((await skep.call('items.fix', { item: issue, anyway: true })).run, 'done');
});

test('an item that a passing 404 took away comes back, and a comment on a deleted one is given up', async () => {
  const { github, repo, skep, issue } = await readyPull();
  github.inject({ match: /^GET .*\/issues\/1$/, status: 404 });
  await skep.call('items.get', { item: issue });
  await skep.call('repos.sync', { repo: repo.name });
  expect(await skep.item(issue)).toBeDefined();

  github.inject({ match: /^POST .*\/comments$/, status: 502, before: () => repo.delete(1) });
  await expect(skep.call('items.comment', { item: issue, body: 'Hello' })).rejects.toThrow('#1');
});

test('a rule that Skep cannot name still stops the merge', async () => {
  const { repo, merge } = await readyPull();
  await repo.protect({ signedCommits: true });
  await expect(merge()).rejects.toThrow('a rule of main is not met');
});

test('a failed job is not hidden by a passing one of the same name in another workflow', async () => {
  const { github, skep, merge } = await readyPull();
  const job = (id: number, conclusion: string) => ({
    id,
    name: 'test',
    status: 'completed',
    conclusion,
    check_suite: { id },
  });
  const body = { check_runs: [job(1, 'failure'), job(2, 'success')] };
  github.inject({ match: /check-runs/, status: 200, body, times: 100 });
  await expect(merge()).rejects.toThrow('Failed: test.');
  await skep.quit();
  expect(readFileSync(join(skep.home, 'skep.db'), 'latin1')).not.toContain('dummy-clone-token');
});

test('with check runs forbidden or GraphQL failing, the rest is still read', async () => {
  const { github, repo, skep, read } = await readyPull();
  github.inject({
    match: /check-runs/,
    status: 403,
    body: { message: 'Resource not accessible' },
    times: 100,
  });
  expect((await read()).why).toContain('this token may not read');
  github.inject({ match: /graphql/, status: 502, times: 100 });
  await repo.openPull({ title: 'Another' });
  await skep.call('repos.sync', { repo: repo.name });
  expect(await skep.call('items.list', {})).toHaveLength(3);
});
