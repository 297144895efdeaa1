import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';
import { githubProject } from './github-project.ts';

const ONE = 'acme/api#1';
const KEEP_PROMPT = 'cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"';

describe('direction', () => {
  test('reaches the next run, then the live one, then the repair of its pull request', async () => {
    const script = `${WAIT_FOR_RELEASE}; cp "$SKEP_PROMPT_FILE" heard.txt; ${COMMIT_FIX}`;
    const { skep, repository } = await localProject(script);
    const direct = (text: string) => skep.call('items.direct', { item: ISSUE, text });
    await expect(direct(' ')).rejects.toThrow('Write the direction');
    await skep.call('items.needsHuman', { item: ISSUE, on: true });
    expect(await direct('Keep it short.')).toEqual({ reaches: 'next-run', run: null });
    expect(await skep.item(ISSUE)).toMatchObject({ stage: 'actionable', labels: [] });

    const run = await skep.fix(ISSUE);
    await skep.agentWaits(run);
    expect(await direct('Mind the tests.')).toEqual({ reaches: 'run', run });
    skep.release(run);
    const first = (await skep.itemReaches(ISSUE, 'ready')).pull!;

    expect(await direct('Say why, too.')).toEqual({ reaches: 'repair', run });
    const { headSha } = await until('the repair', async () => {
      skep.release(run);
      const { pull, stage } = (await skep.item(ISSUE))!;
      return stage === 'ready' && pull!.headSha !== first.headSha && pull;
    });
    await skep.call('items.merge', { item: ISSUE, headSha });
    const heard = repository.git('show', 'HEAD:heard.txt');
    expect(heard.match(/Keep it short|Mind the tests|Say why/g)).toEqual([
      'Keep it short',
      'Mind the tests',
      'Say why',
    ]);
    expect((await skep.call('items.get', { item: ISSUE })).comments).toEqual([]);
    await expect(direct('More.')).rejects.toThrow('#1 is closed');
  });

  test('un-parks an issue whose run failed, as re-evaluating does', async () => {
    const { skep } = await localProject('exit 3');
    await skep.runReaches(await skep.fix(ISSUE), 'failed');
    expect(await skep.call('items.reevaluate', { item: ISSUE })).toEqual({
      before: 'failed',
      after: 'actionable',
      changes: ['Its failed runs no longer count.', 'It moved from Failed to Actionable.'],
      why: 'Ready for an agent.',
    });
    await skep.runReaches(await skep.fix(ISSUE), 'failed');
    expect(await skep.item(ISSUE)).toMatchObject({ stage: 'failed' });
    await skep.call('items.direct', { item: ISSUE, text: 'Try the other way.' });
    expect(await skep.item(ISSUE)).toMatchObject({ stage: 'actionable' });
  });
});

describe('closing', () => {
  test('a declined issue is not planned, and once reopened is left alone until Fix', async () => {
    const { repo, skep, sync, github } = await githubProject({
      script: `${KEEP_PROMPT}; ${WAIT_FOR_RELEASE}`,
      level: 5,
    });
    await repo.openIssue({ title: 'Add a dark mode', labels: ['hold'] });
    await skep.call('items.close', { item: ONE, as: 'declined', note: 'Out of scope.' });
    expect(await repo.issue(1)).toMatchObject({ state: 'closed', state_reason: 'not_planned' });
    expect(await repo.comments(1)).toMatchObject([{ body: expect.stringMatching(/^Out of scope\./) }]);
    expect(github.requests.map(({ method }) => method).filter((method) => method === 'PATCH')).toHaveLength(
      1,
    );
    await expect(skep.call('items.close', { item: ONE })).rejects.toThrow('#1 is already closed.');

    await repo.reopen(1);
    await repo.unlabel(1, 'hold');
    await skep.crashAndRestart();
    await sync();
    expect(await skep.item(ONE)).toMatchObject({ stage: 'outside', outside: 'declined', mover: 'nobody' });
    expect(await skep.call('runs.list', {})).toEqual([]);

    const run = await skep.fix(ONE);
    await skep.agentWaits(run);
    expect(readFileSync(skep.scratch(run, 'prompt'), 'utf8')).toContain('Out of scope.');
    await skep.call('runs.stop', { run });
    expect(await skep.item(ONE)).toMatchObject({ stage: 'actionable' });
  });

  test('the comment goes before the close, once each, though its reply is lost', async () => {
    const { repo, skep, github } = await githubProject();
    await repo.openIssue({ title: 'It crashes' });
    await repo.openIssue({ title: 'It crashes, too' });
    const close = (of?: string) => skep.call('items.close', { item: 'acme/api#2', as: 'duplicate', of });
    await expect(close()).rejects.toThrow('Name the other item');
    await expect(close('2')).rejects.toThrow('#2 is the one being closed');
    await expect(close('#9')).rejects.toThrow('has no issue or pull request #9');
    await expect(close('the first')).rejects.toThrow('does not name an item');

    github.inject({ match: 'POST /repos/acme/api/issues/2/comments', drop: true });
    await close(`${github.url}/acme/api/issues/1`);
    await until('the close', async () => (await repo.issue(2)).state === 'closed');
    expect(await repo.comments(2)).toMatchObject([{ body: expect.stringMatching(/^Duplicate of #1\n/) }]);
    const writes = github.requests.filter(({ kind, method }) => kind === 'rest' && method !== 'GET');
    expect(writes.map(({ method }) => method)).toEqual(['POST', 'PATCH']);
  });

  test("an issue takes Skep's pull request and its run with it", async () => {
    const { repo, skep } = await githubProject({
      script: `[ ! -e done ] || { ${WAIT_FOR_RELEASE}; }; touch done; ${COMMIT_FIX}`,
    });
    await repo.openIssue({ title: 'The answer is wrong' });
    const run = await skep.fix(ONE);
    await skep.itemReaches(ONE, 'ready');
    await skep.call('items.direct', { item: ONE, text: 'Go on.' });
    await skep.agentWaits(run);
    await skep.call('items.close', { item: ONE, as: 'superseded', of: 'other/repo#7' });
    expect(await repo.pull(2)).toMatchObject({ state: 'closed', merged: false });
    expect(await repo.comments(1)).toMatchObject([
      { body: expect.stringMatching(/^Superseded by other\/repo#7/) },
    ]);
    await skep.runReaches(run, 'stopped');
    expect(await skep.call('items.list', {})).toEqual([]);
  });
});

test('needs-human, from Skep or from the forge, keeps an item for the owner', async () => {
  const { repo, skep, sync } = await githubProject({
    level: 6,
    script: `${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`,
  });
  await repo.openIssue({ title: 'The answer is wrong', labels: ['Needs-Human'] });
  await sync();
  expect(await skep.item(ONE)).toMatchObject({
    band: 'needs-you',
    lead: 'direct',
    why: '#1 is marked needs-human.',
  });
  expect(await skep.call('runs.list', {})).toEqual([]);

  await skep.call('items.needsHuman', { item: ONE, on: false });
  const run = await until('it to be taken', async () => (await skep.item(ONE))!.run);
  await skep.agentWaits(run);
  await skep.call('items.needsHuman', { item: ONE, on: true, note: 'Ask legal first.' });
  expect((await repo.issue(1)).labels).toMatchObject([{ name: 'Needs-Human' }]);
  skep.release(run);
  const { pull, why } = await skep.itemReaches(ONE, 'needs-you');
  expect(why).toBe('#1 is marked needs-human: Ask legal first.');
  const { headSha } = pull!;
  expect(await skep.call('pulls.approve', { pulls: [{ item: ONE, headSha }] })).toMatchObject([
    { refusal: why },
  ]);
  await skep.runReaches(run, 'done');
  await skep.call('items.merge', { item: ONE, headSha });
  expect(await repo.pull(2)).toMatchObject({ merged: true });
});

test('re-evaluating reads the forge now, and says what changed', async () => {
  const { repo, skep, sync } = await githubProject();
  const { headSha } = await repo.openPull({ title: 'A change' });
  await sync();
  const changes = async () => (await skep.call('items.reevaluate', { item: ONE })).changes;
  await changes();
  expect(await changes()).toEqual([]);
  await repo.label(1, 'bug');
  await repo.checkRun(headSha, 'build', 'failure');
  expect(await changes()).toEqual([
    'Labels added: bug.',
    'Checks: build failed.',
    expect.stringMatching(/^It moved from .* to Checks failed\.$/),
  ]);
});
