import { expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { LONG } from '../../support/tiers.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

// Put together here, so that this file holds nothing that looks like a token.
const DUMMY_TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

test('a secret in any commit waits for the owner, and goes back to be taken out of the history', async () => {
  const script = `if grep -q "were not pushed" "$SKEP_PROMPT_FILE"; then git reset -q --hard HEAD~3; else
      echo "token = '${DUMMY_TOKEN}'" > config.py; git add -A; git commit -qm Add
      git rm -q config.py; git commit -qm Remove
    fi; ${COMMIT_FIX}`;
  const { skep } = await localProject(script);
  const run = await skep.fix(ISSUE);
  const { why } = await skep.runReaches(run, 'needs-you');
  expect(why).toContain('config.py');
  expect(why + skep.output).not.toContain(DUMMY_TOKEN);
  await skep.crashAndRestart();
  expect(await skep.call('items.list', {})).toMatchObject([{ stage: 'needs-you', lead: 'review' }]);

  await skep.call('runs.retry', { run });
  await skep.runReaches(run, 'done');
  const { history } = await skep.call('items.get', { item: ISSUE });
  expect(history.filter(({ text }) => text.startsWith('Done: push'))).toHaveLength(1);
});

test('a change to a workflow is pushed only once the owner approves that commit', async () => {
  const { skep } = await localProject(
    'mkdir -p .github/workflows; echo "on: push" > .github/workflows/ci.yml',
  );
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'needs-you')).why).toContain('.github/workflows/ci.yml');
  const { headSha, baseSha } = await skep.call('runs.diff', { run });
  await expect(skep.call('runs.approve', { run, headSha: baseSha })).rejects.toThrow('newer commit');
  await skep.call('runs.approve', { run, headSha });
  expect((await skep.itemReaches(ISSUE, 'sentinel')).pull!.headSha).toBe(headSha);
});

test('a secret in what the agent says stays off the forge', async () => {
  const script = `! skep tool comment '{"body":"Use ${DUMMY_TOKEN}"}'
    skep tool describe_change '{"title":"Fix","summary":"Use ${DUMMY_TOKEN}"}' && exit 1; ${COMMIT_FIX}`;
  const { skep } = await localProject(script);
  const { pull } = await skep.runReaches(await skep.fix(ISSUE), 'done');
  const written = await Promise.all([ISSUE, pull!].map((item) => skep.call('items.get', { item })));
  expect(JSON.stringify(written)).not.toContain(DUMMY_TOKEN);
});

test('a hold refuses Fix, and holds the push of a run that has started', async () => {
  const { skep } = await localProject(`${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`);
  await skep.call('items.hold', { item: ISSUE });
  await expect(skep.fix(ISSUE)).rejects.toThrow('#1 is on hold.');
  await skep.call('items.release', { item: ISSUE });

  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('items.hold', { item: ISSUE });
  skep.release(run);
  await until('the push to wait', async () => (await skep.run(run)).why === 'Waiting. #1 is on hold.');
  expect(await skep.call('items.list', {})).toMatchObject([{ stage: 'held' }]);
  await skep.call('items.release', { item: ISSUE });
  await skep.runReaches(run, 'done');
});

test('a run whose issue was closed meanwhile opens nothing', LONG, async () => {
  const { skep } = await localProject(`${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`);
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('items.close', { item: ISSUE });
  skep.release(run);
  expect((await skep.runReaches(run, 'stopped')).why).toContain('#1 is closed');
  expect(await skep.call('items.list', {})).toEqual([]);
});

test(
  "a merge into a checkout with the owner's own edits is refused with the cause, and works once it is clean",
  LONG,
  async () => {
    const { skep, repository } = await localProject(COMMIT_FIX);
    await skep.fix(ISSUE);
    const { headSha } = (await skep.itemReaches(ISSUE, 'ready')).pull!;
    repository.write({ 'answer.txt': 'mine\n' });
    await expect(skep.call('items.merge', { item: ISSUE, headSha })).rejects.toThrow(/uncommitted/i);
    expect((await skep.item(ISSUE))!.why).toMatch(/^Not merged: /);
    repository.git('checkout', '.');
    await skep.call('items.merge', { item: ISSUE, headSha });
    expect(repository.git('rev-parse', 'HEAD')).toBe(headSha);
  },
);

test('a key that the agent was handed waits too, though it has no known shape', async () => {
  const mine = {
    kind: 'command',
    command: ['sh', '-c', 'echo "$MY_MODEL_ACCESS" > debug.log'],
    pass_env: ['MY_MODEL_ACCESS'],
  };
  const { skep } = await localProject('', {
    settings: { backends: { mine } },
    env: { MY_MODEL_ACCESS: 'dummy-0123456789' },
  });
  expect((await skep.runReaches(await skep.fix(ISSUE), 'needs-you')).why).toContain('debug.log');
});

test("a commit message may close only the run's own issue", LONG, async () => {
  const { skep } = await localProject(
    'echo 42 > answer.txt; git commit -qam "Correct it" -m "Fixes #1, fixes #7"',
  );
  expect((await skep.runReaches(await skep.fix(ISSUE), 'needs-you')).why).toMatch(
    /would close #7, which is not this run's issue.$/,
  );
});
