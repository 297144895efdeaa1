import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repositoryAt } from '../../support/git.ts';
import { until, WAIT_FOR_RELEASE, type Skep } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

const LEAVE_WORK = `rm -f "$TMPDIR/waiting"
  if [ ! -e notes.txt ]; then
    echo first > committed.txt; git add -A; git commit -qm "Unpushed"; echo 42 > answer.txt; echo idea > notes.txt
  fi
  ${WAIT_FOR_RELEASE}`;

function expectAllThree(skep: Skep, run: string) {
  const workspace = repositoryAt(skep.workspace(run));
  expect(workspace.git('log', '-1', '--format=%s')).toBe('Unpushed');
  expect(workspace.git('status', '--porcelain')).toBe('M answer.txt\n?? notes.txt');
  expect(readFileSync(join(workspace.path, 'notes.txt'), 'utf8')).toBe('idea\n');
}

const isKept = (skep: Skep, run: string) =>
  until('the workspace to be kept', async () =>
    (await skep.run(run)).actions.some(({ id }) => id === 'discard'),
  );

describe('an edit, an untracked file and an unpushed commit', () => {
  test('outlive a stop, the clean-up, a crash, a retry and a quit, and then ship', async () => {
    const { skep } = await localProject(LEAVE_WORK);
    const run = await skep.fix(ISSUE);
    const nextTurn = async (cause: () => Promise<unknown>) => {
      rmSync(skep.scratch(run, 'waiting'));
      await cause();
      await skep.agentWaits(run);
      expectAllThree(skep, run);
    };
    await skep.agentWaits(run);
    await skep.call('runs.stop', { run });
    await isKept(skep, run);
    expectAllThree(skep, run);
    await skep.crashAndRestart();

    await nextTurn(() => skep.call('runs.retry', { run }));
    await nextTurn(() => skep.crashAndRestart());
    await nextTurn(async () => {
      expect(await skep.quit()).toBe(0);
      await skep.start();
    });
    skep.release(run);
    await skep.runReaches(run, 'done');
    const { files } = await skep.call('runs.diff', { run });
    expect(files.map(({ path }) => path)).toEqual(['answer.txt', 'committed.txt', 'notes.txt']);
  });

  test('go only when the owner discards them', async () => {
    const { skep } = await localProject(LEAVE_WORK);
    const run = await skep.fix(ISSUE);
    await skep.agentWaits(run);
    await expect(skep.call('runs.discard', { run })).rejects.toThrow('has no kept workspace');
    await skep.call('runs.stop', { run });
    await isKept(skep, run);
    await skep.call('runs.discard', { run });
    expect(existsSync(skep.workspace(run))).toBe(false);
  });
});

test('a stash or a side branch keeps a workspace after the merge', async () => {
  const { skep } = await localProject(`echo idea > answer.txt; git stash -q; ${COMMIT_FIX}`);
  const run = await skep.fix(ISSUE);
  const { pull } = await skep.itemReaches(ISSUE, 'ready');
  await skep.call('items.merge', { item: ISSUE, headSha: pull!.headSha });
  await isKept(skep, run);
  expect(repositoryAt(skep.workspace(run)).git('show', 'stash:answer.txt')).toBe('idea');
});

test('a workspace with nothing unique is removed, and a retry makes a new one', async () => {
  const { skep } = await localProject(`${WAIT_FOR_RELEASE}; ${COMMIT_FIX}`);
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('runs.stop', { run });
  await until('the workspace to go', () => !existsSync(skep.workspace(run)));
  await skep.call('runs.retry', { run });
  await skep.agentWaits(run);
  skep.release(run);
  await skep.runReaches(run, 'done');
});

test("a kept workspace runs nothing of the agent's when the owner uses git there", async () => {
  const plant = `git config core.fsmonitor 'touch ran; false'; echo 42 > answer.txt; exit 1`;
  const { skep } = await localProject(plant);
  const run = await skep.fix(ISSUE);
  await isKept(skep, run);
  expect(repositoryAt(skep.workspace(run)).git('status', '--porcelain')).toBe('M answer.txt');
  expect(existsSync(join(skep.workspace(run), 'ran'))).toBe(false);
});
