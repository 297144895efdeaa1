import { describe, expect, test } from 'vitest';
import { giteaSkipReason } from '../../support/gitea.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { giteaProjects } from './gitea-project.ts';
import { COMMIT_FIX } from './local-project.ts';

const PUSH = /^POST .*git-receive-pack/;
const OPEN_PULL = /^POST .*\/pulls$/;
const MERGE = /^POST .*\/merge$/;

describe.skipIf(await giteaSkipReason('each write happens once, on Gitea'))('each write happens once', () => {
  const giteaProject = giteaProjects();

  test('when Skep is killed after the claim, the push, the opening and the merge', async () => {
    const { skep, repo, proxy, issue } = await giteaProject();
    const killAfter = (match: RegExp) =>
      proxy.inject(match, { after: () => skep.quit('SIGKILL'), reply: 'drop' });
    const kills = [killAfter(PUSH), killAfter(OPEN_PULL)];

    const run = await skep.fix(issue);
    await skep.crashAndRestart();
    for (const killed of kills) {
      await killed;
      await skep.start();
    }
    await skep.runReaches(run, 'done');
    expect(await repo.pulls()).toHaveLength(1);
    expect(proxy.seen(OPEN_PULL)).toHaveLength(1);
    expect(await skep.call('runs.list', {})).toHaveLength(1);

    const { headSha } = (await skep.itemReaches(issue, 'ready')).pull!;
    const killed = killAfter(MERGE);
    await expect(skep.call('items.merge', { item: issue, headSha })).rejects.toThrow(
      'closed before it answered',
    );
    await killed;
    await skep.start();
    const [pull] = await repo.pulls();
    await until('the branch to go', async () => (await repo.tip(pull!.head.label)) === null);
    expect(proxy.seen(MERGE)).toHaveLength(1);
    expect(await skep.call('items.list', {})).toEqual([]);
  });

  test('when replies are lost, and requests too', async () => {
    const script = `skep tool comment '{"body":"On it"}'; ${COMMIT_FIX}`;
    const { skep, repo, proxy, issue } = await giteaProject({ script, poll: '1s' });
    const faults = [
      proxy.inject(/^POST .*\/comments$/, { reply: 'drop' }),
      proxy.inject(PUSH, { reply: 'drop' }),
      proxy.inject(OPEN_PULL, { refuse: 502 }),
      proxy.inject(OPEN_PULL, { reply: 'truncate' }),
      proxy.inject(/^POST .*\/issues$/, { reply: 'drop' }),
    ];
    await skep.runReaches(await skep.fix(issue), 'done');
    const { item } = await skep.call('items.create', { repo: repo.name, title: 'Another' });
    await Promise.all(faults);
    expect(item).toBe(`${repo.name}#3`);
    expect((await repo.issues()).map(({ title }) => title).sort()).toEqual([
      'Another',
      'The answer is wrong',
    ]);
    expect(await repo.pulls()).toHaveLength(1);
    expect(await repo.comments(1)).toHaveLength(1);
    await skep.itemReaches(issue, 'ready');
  });

  test("and an issue with a person's open pull request is left alone", async () => {
    const { skep, repo, issue } = await giteaProject({ script: `${WAIT_FOR_RELEASE}; ${COMMIT_FIX}` });
    const covered = "A person's pull request, #2, already covers it.";

    // It is opened while the agent works.
    const run = await skep.fix(issue);
    await skep.agentWaits(run);
    await repo.openPull({ title: 'Correct the answer', body: 'Fixes #1' });
    skep.release(run);
    expect((await skep.runReaches(run, 'stopped')).why).toContain(covered);
    await expect(skep.fix(issue)).rejects.toThrow(covered);

    // It was opened before the click, but Skep had not seen it.
    const second = await repo.openIssue({ title: 'Another' });
    await repo.openPull({ title: 'Another fix', body: `Closes #${second}` });
    expect((await skep.runReaches(await skep.fix(`${repo.name}#${second}`), 'stopped')).why).toMatch(
      /^Not started/,
    );
    expect((await repo.pulls()).map(({ user }) => user.login)).toEqual(['collaborator', 'collaborator']);

    await repo.close(2);
    await skep.call('repos.sync', { repo: repo.name });
    await skep.call('runs.retry', { run });
    await skep.runReaches(run, 'done');
  });

  test('a write is done even if it cannot be read back', async () => {
    const { skep, repo, proxy } = await giteaProject();
    const refused = proxy.inject(/^GET .*\/issues\/2$/, { refuse: 403 });
    await skep.call('items.create', { repo: repo.name, title: 'Another' });
    await refused;
    expect(await repo.issues()).toHaveLength(2);
  });

  test('a commit that the owner sent back is not opened later, and rewritten work takes a new branch', async () => {
    const script = `if grep -q "Redo it" "$SKEP_PROMPT_FILE"; then grep -q "Mind the newline" "$SKEP_PROMPT_FILE"
      echo 43 > answer.txt; git commit -qa --amend -m Again; else ${COMMIT_FIX}; fi`;
    const { skep, repo, proxy, issue } = await giteaProject({ script });
    const refused = proxy.inject(OPEN_PULL, { refuse: 502, times: 100 });
    const run = await skep.fix(issue);
    await refused;
    await skep.call('runs.stop', { run });
    await repo.comment(1, 'Mind the newline');
    await skep.call('runs.retry', { run, note: 'Redo it' });
    proxy.heal();
    await skep.runReaches(run, 'done');
    const pulls = await repo.pulls();
    expect(await Promise.all(pulls.map(({ head }) => repo.readFile('answer.txt', head.label)))).toEqual([
      '43\n',
    ]);
  });

  test('Quit does not wait for a forge that has stalled', async () => {
    const { skep, proxy, issue } = await giteaProject();
    const stalled = proxy.inject(/service=git-upload-pack/, { reply: 'hold' });
    const run = await skep.fix(issue);
    await stalled;
    expect(await skep.quit()).toBe(0);
    await skep.start();
    await skep.runReaches(run, 'done');
  });
});
