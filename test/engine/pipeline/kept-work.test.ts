import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repositoryAt, temporaryFolder } from '../../support/git.ts';
import { until, WAIT_FOR_RELEASE, type Skep } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

const FOLDERS_MODULE = new URL('../../../engine/workspaces/folders.ts', import.meta.url).href;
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

const ARM = "git config core.fsmonitor 'touch ran; false'";

test.each([
  ['its own .git', ARM],
  ['a .git that points elsewhere', `mv .git .store; echo "gitdir: .store" > .git; ${ARM}`],
  [
    'a nested repository',
    `git init -q pkg; cd pkg; touch a; git add -A; git commit -qm A; ${ARM}; cd ..; git add pkg`,
  ],
])(
  "a kept workspace runs nothing of the agent's when the owner uses git there: %s",
  async (_where, plant) => {
    const { skep } = await localProject(`${plant}; rm -f ran pkg/ran; echo 42 > answer.txt; exit 1`);
    const run = await skep.fix(ISSUE);
    await isKept(skep, run);
    expect(repositoryAt(skep.workspace(run)).git('status', '--porcelain')).toContain('M answer.txt');
    expect(['ran', 'pkg/ran'].filter((name) => existsSync(join(skep.workspace(run), name)))).toEqual([]);
  },
);

test('Stop ends a git filter that hangs while the change is collected', async () => {
  const script = `git config filter.slow.clean 'touch "$TMPDIR/waiting"; sleep 600'; echo '*.txt filter=slow' > .gitattributes; echo 42 > answer.txt`;
  const { skep } = await localProject(script);
  const run = await skep.fix(ISSUE);
  await skep.agentWaits(run);
  await skep.call('runs.stop', { run });
  await isKept(skep, run);
});

test.skipIf(process.platform === 'win32')(
  'a folder with read-only parts is removed for a user who is not root',
  () => {
    const folder = temporaryFolder();
    chmodSync(folder, 0o777);
    const script = `const { removeFolder } = await import(${JSON.stringify(FOLDERS_MODULE)}), fs = await import('node:fs');
    if (process.getuid() === 0) process.setuid(65534);
    fs.mkdirSync('a/b', { recursive: true }); fs.writeFileSync('a/b/c', ''); fs.chmodSync('a/b', 0o500);
    await removeFolder('a');`;
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: folder });
    expect(existsSync(join(folder, 'a'))).toBe(false);
  },
);
