import { expect, onTestFinished, test } from 'vitest';
import { startGitHub } from '../../support/github/index.ts';
import { scratchFolder } from '../../support/processes.ts';
import { until } from '../../support/skep.ts';
import { engineOn, VirtualClock } from '../../support/virtual-time.ts';
import { githubProject } from './github-project.ts';

const ONE = 'acme/api#1';
const READING = { contents: 'read', issues: 'read', pull_requests: 'read', statuses: 'read' } as const;

test("a fork's workflows run only for the commit that the owner saw, and after its alerts", async () => {
  const { repo, skep, sync } = await githubProject();
  const first = await repo.openPull({ title: 'Fix a typo', as: 'outsider' });
  const approve = (headSha: string) => skep.call('items.approveWorkflows', { item: ONE, headSha });
  await expect(approve(first.headSha)).rejects.toThrow('has no workflow that waits');
  await repo.holdWorkflow(1, 'CI');
  await sync();
  const row = await until(
    "the owner's move",
    async () => (await skep.item(ONE))!.lead === 'approve-workflows' && skep.item(ONE),
  );
  expect(row).toMatchObject({ band: 'needs-you', why: 'Its workflows run only if you let them: CI.' });

  // Skep has not heard of this push when the owner clicks.
  const headSha = await repo.commitToPull(1, { '.github/workflows/ci.yml': 'on: pull_request\n' });
  await repo.holdWorkflow(1, 'CI');
  await expect(approve(first.headSha)).rejects.toThrow('new commits since you saw it');
  await skep.itemReaches(ONE, 'sentinel');
  await expect(approve(headSha)).rejects.toThrow('clear the alert');
  expect(await repo.approvedWorkflows()).toEqual([]);

  await skep.call('pulls.clearAlerts', { item: ONE, headSha });
  await approve(headSha);
  expect(await repo.approvedWorkflows()).toEqual([{ name: 'CI', sha: headSha }]);
  expect(await skep.item(ONE)).toMatchObject({ stage: 'checking', mover: 'other', why: 'Waits for CI.' });
});

test('a write that lacks a permission waits in its order, over a restart, and goes on by itself', async () => {
  const { repo, skep, github, secret } = await githubProject({ token: { permissions: READING } });
  await repo.openIssue({ title: 'Add a dark mode' });
  await skep.call('items.close', { item: ONE, as: 'declined', note: 'Out of scope.' });
  await skep.crashAndRestart();
  expect(await skep.item(ONE)).toMatchObject({
    stage: 'unauthorized',
    band: 'needs-you',
    why: 'Skep lacks the permission "issues: write", which it needs to post a comment. It goes on once that is granted.',
  });
  expect(await skep.call('outbox.list', {})).toMatchObject([
    { reason: expect.stringContaining('/settings/personal-access-tokens') },
    { text: 'Close it as not planned' },
  ]);
  expect(github.requests.filter(({ method }) => method === 'PATCH')).toEqual([]);

  await github.grant(secret, { issues: 'write' });
  await until('the close', async () => (await repo.issue(1)).state === 'closed');
  expect(await repo.comments(1)).toHaveLength(1);
});

test('waiting for one permission does not hold up what needs another, and can be cancelled', async () => {
  const { repo, skep, github, secret } = await githubProject({ token: { kind: 'fine-grained' } });
  const { headSha } = await repo.openPull({ title: 'Fix a typo', as: 'outsider' });
  await repo.holdWorkflow(1, 'CI');
  await skep.call('items.approveWorkflows', { item: ONE, headSha });
  expect((await skep.item(ONE))!.why).toContain('"actions: write"');
  await skep.call('items.comment', { item: ONE, body: 'Thank you.' });
  expect(await repo.comments(1)).toHaveLength(1);

  const [waiting] = await skep.call('outbox.list', {});
  await skep.call('outbox.cancel', { id: waiting!.id });
  expect(await skep.item(ONE)).toMatchObject({ lead: 'approve-workflows' });
  await skep.call('items.approveWorkflows', { item: ONE, headSha });
  await github.grant(secret, { actions: 'write' });
  await skep.call('items.reevaluate', { item: ONE });
  expect(await repo.approvedWorkflows()).toHaveLength(1);
});

test("a run's push waits for write access, and goes on after a new sign-in", async () => {
  const { repo, skep, github } = await githubProject({ token: { permissions: READING } });
  await repo.openIssue({ title: 'The answer is wrong' });
  const run = await skep.fix(ONE);
  expect((await skep.itemReaches(ONE, 'unauthorized')).why).toMatch(
    /^Skep lacks write access to acme\/api, which it needs to push/,
  );
  const method = { by: 'variable', variable: 'OTHER_TOKEN' } as const;
  await skep.call('accounts.signIn', { kind: 'github', url: github.url, method });
  await skep.runReaches(run, 'done');
  expect(await repo.pulls()).toHaveLength(1);
});

test('a merge that waits for a permission still expires', async () => {
  const clock = new VirtualClock();
  const github = await startGitHub({ now: clock.now });
  onTestFinished(() => github.stop());
  const repo = await github.createRepo({ name: 'acme/api' });
  const { headSha } = await repo.openPull({ title: 'A change' });
  const token = await github.createToken('maintainer', { permissions: READING });
  const engine = await engineOn({ ...github, token }, [repo], clock, scratchFolder());
  onTestFinished(() => engine.close());
  await engine.call('items.merge', { item: ONE, headSha });
  expect(await engine.call('items.list', {})).toMatchObject([{ stage: 'unauthorized' }]);

  clock.time += 10 * 60_000 + 1;
  await github.grant(token, { contents: 'write', pull_requests: 'write' });
  await engine.call('items.reevaluate', { item: ONE });
  const { stage, history } = await engine.call('items.get', { item: ONE });
  expect([stage, (await repo.pull(1)).merged]).toEqual(['ready', false]);
  expect(history.map(({ text }) => text).join('\n')).toContain('within ten minutes');
});
