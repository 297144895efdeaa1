import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { until, type Skep } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const unshipped = (skep: Skep) => skep.call('runs.unshipped', {});
const listed = (skep: Skep) => until('unshipped work', async () => (await unshipped(skep))[0]);
const turns = async (skep: Skep, run: string) =>
  (await skep.call('runs.show', { run })).history.filter(({ text }) => text.endsWith(' started.')).length;

test('a kept workspace ships with no agent, past neither a hold nor a concern', async () => {
  const { skep } = await localProject(
    `${COMMIT_FIX}; mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml; exit 1`,
  );
  const run = await skep.fix(ISSUE);
  expect(await listed(skep)).toMatchObject({
    id: run,
    item: ISSUE,
    holds: '1 unpushed commit and 1 uncommitted file',
  });
  await skep.call('items.hold', { item: ISSUE });
  await expect(skep.call('runs.ship', { run })).rejects.toThrow('#1 is on hold.');
  await skep.call('items.release', { item: ISSUE });

  await skep.call('runs.ship', { run });
  await skep.runReaches(run, 'needs-you');
  const { concerns, verification, headSha } = await skep.call('runs.show', { run });
  expect(concerns).toMatchObject([{ kind: 'workflow' }]);
  expect(verification).toMatchObject({ result: 'passed', sha: headSha });
  await skep.call('runs.approve', { run, headSha: headSha! });
  expect(await skep.runReaches(run, 'done')).toMatchObject({ pull: 'me/app#2' });
  expect(await turns(skep, run)).toBe(1);
  expect(await unshipped(skep)).toEqual([]);
  await expect(skep.call('runs.ship', { run })).rejects.toThrow('has no unshipped work');
});

test('the commits of a closed pull request ship again from the mirror, or are discarded', async () => {
  const { skep } = await localProject(COMMIT_FIX, { repo: { verify: undefined } });
  const run = await skep.fix(ISSUE);
  const turnDown = async () => {
    await skep.runReaches(run, 'done');
    await skep.call('items.close', { item: (await skep.item(ISSUE))!.pull!.ref });
    await until('the workspace to go', () => !existsSync(skep.workspace(run)));
    expect(await listed(skep)).toMatchObject({
      id: run,
      why: 'Its pull request was closed.',
      obstacle: null,
    });
  };
  await turnDown();
  await skep.call('runs.ship', { run });
  expect(await skep.runReaches(run, 'done')).toMatchObject({ pull: 'me/app#3' });
  expect(await turns(skep, run)).toBe(1);

  await turnDown();
  await skep.call('runs.discard', { run });
  expect(await unshipped(skep)).toEqual([]);
});
