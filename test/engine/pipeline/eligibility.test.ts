import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { intervalFor } from '../../../engine/sync/pace.ts';
import { giteaSkipReason } from '../../support/gitea.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { giteaProjects } from './gitea-project.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

test('labels, dependencies and epics decide what Skep may work on, and follow every change', async () => {
  const { skep, settings } = await localProject(COMMIT_FIX);
  const open = (title: string, body = '') => skep.call('items.create', { repo: 'me/app', title, body });
  const label = (name: string, on: boolean) => skep.call('items.label', { item: ISSUE, label: name, on });
  const why = async (number: number) => (await skep.item(`me/app#${number}`))!.why;
  const close = (number: number) => skep.call('items.close', { item: `me/app#${number}` });

  for (const [name, standing] of [
    ['Needs-Decision', { stage: 'outside', pile: 'outside', outside: 'exempt' }],
    ['wontfix', { stage: 'outside', outside: 'declined' }],
    ['Hold/Legal', { stage: 'held', pile: 'held' }],
    ['threshold', { stage: 'actionable', pile: 'actionable' }],
  ] as const) {
    await label(name, true);
    expect(await skep.item(ISSUE)).toMatchObject(standing);
    await label(name.toUpperCase(), false);
  }

  skep.configure({ ...settings, work: { required_labels: ['Ready'], hold_labels: ['parked'] } });
  expect((await skep.itemReaches(ISSUE, 'outside')).outside).toBe('unlabelled');
  await expect(skep.fix(ISSUE)).rejects.toThrow('It needs the label "ready".');
  await label('Parked', true);
  await expect(skep.call('items.fix', { item: ISSUE, anyway: true })).rejects.toThrow('on hold');
  skep.configure(settings);
  await skep.itemReaches(ISSUE, 'actionable');

  await open('Second', 'Depends on #1 and #4');
  await open('Third', 'Depends on #2');
  expect([await why(2), await why(3)]).toEqual(['Waits for #1.', 'Waits for #2.']);
  await open('Fourth', 'Blocked by #3');
  expect(await why(3)).toBe('These depend on each other, so none can start: #3 → #2 → #4 → #3.');
  await open('Epic: all of it', '- #1\n- #2');
  await open('Elsewhere', 'Depends on other/repo#1');
  expect(await why(6)).toContain('Skep cannot see whether other/repo#1 is closed.');

  await close(4);
  await close(1);
  expect([await why(2), await why(3), await why(5)]).toEqual([
    'Ready for an agent.',
    'Waits for #2.',
    'An epic, with 1 of 2 done.',
  ]);
  await expect(skep.fix('me/app#3')).rejects.toThrow('Waits for #2.');
  await skep.runReaches((await skep.call('items.fix', { item: 'me/app#3', anyway: true })).run, 'done');
  await close(2);
  expect(await skep.item('me/app#5')).toMatchObject({ mover: 'owner', lead: 'close' });
});

test('polling is quicker with work in flight, slower on battery, and backs off from failures', () => {
  const usual = { pollMs: 55_000, inFlight: false, onBattery: false, failures: 0 };
  const changes = [
    {},
    { inFlight: true },
    { onBattery: true },
    { failures: 1 },
    { failures: 2 },
    { failures: 50 },
    { pollMs: 2000, inFlight: true },
  ];
  expect(changes.map((change) => intervalFor({ ...usual, ...change }) / 1000)).toEqual([
    55, 12, 165, 55, 110, 300, 2,
  ]);
});

describe.skipIf(await giteaSkipReason('work rules, on Gitea'))('on Gitea', () => {
  const giteaProject = giteaProjects();

  test('an allow-list trusts its authors, and assignees and native dependencies make an issue wait', async () => {
    const script = `cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"; ${WAIT_FOR_RELEASE}`;
    const { skep, repo, issue } = await giteaProject({ script, author: 'outsider' });
    const read = () => skep.call('items.get', { item: issue });
    await repo.comment(1, 'Only on Tuesdays.', 'outsider');
    await skep.call('settings.set', { path: ['repos', 0, 'work', 'trusted_authors'], value: ['@Outsider'] });
    await skep.itemReaches(issue, 'actionable');

    const [owner, name] = repo.name.split('/');
    const blocker = await repo.openIssue({ title: 'First this' });
    await repo.api('POST', '/issues/1/dependencies', { owner, repo: name, index: blocker });
    await skep.call('repos.sync', { repo: repo.name });
    expect(await read()).toMatchObject({ stage: 'blocked', why: 'Waits for #2.' });
    await repo.close(blocker);
    await repo.api('PATCH', '/issues/1', { assignees: ['collaborator'] });
    await skep.call('repos.sync', { repo: repo.name });
    await expect(skep.fix(issue)).rejects.toThrow('Assigned to collaborator.');

    await repo.api('PATCH', '/issues/1', { assignees: ['maintainer'] });
    const run = await skep.fix(issue);
    await skep.agentWaits(run);
    expect(readFileSync(skep.scratch(run, 'prompt'), 'utf8')).toContain('Only on Tuesdays.');
  });

  test("offline, the owner's actions wait visibly, in order, across a restart, and can be cancelled", async () => {
    const { skep, repo, proxy, issue } = await giteaProject({ poll: '1s' });
    void proxy.inject(/./, { refuse: true, times: 10_000 });
    await Promise.all(
      ['First', 'Second', 'Third'].map((body) => skep.call('items.comment', { item: issue, body })),
    );
    await skep.crashAndRestart();
    const waiting = await skep.call('outbox.list', {});
    expect(waiting).toMatchObject(
      Array(3).fill({ item: issue, reason: expect.any(String), canCancel: true }),
    );
    await skep.call('outbox.cancel', { id: waiting[1]!.id });
    proxy.heal();
    await until('the outbox to empty', async () => (await skep.call('outbox.list', {})).length === 0);
    const posted = (await repo.comments(1)).map(({ body }) => `Post a comment: ${body.split('\n')[0]}`);
    expect(posted).toEqual([waiting[0]!.text, waiting[2]!.text]);
  });

  test('a rename is followed with its records and its run, and a newcomer under the name starts afresh', async () => {
    const { skep, gitea, repo, issue } = await giteaProject({ script: `${WAIT_FOR_RELEASE}; ${COMMIT_FIX}` });
    const run = await skep.fix(issue);
    await skep.agentWaits(run);
    const renamed = `${repo.name}-new`;
    await repo.api('PATCH', '', { name: renamed.split('/')[1] });
    await skep.crashAndRestart();
    await skep.itemReaches(`${renamed}#1`, 'working');
    expect((await skep.call('settings.get', {})).repos).toMatchObject([{ name: renamed }]);
    skep.release(run);
    expect((await skep.runReaches(run, 'done')).pull).toBe(`${renamed}#2`);

    await gitea.api('DELETE', `/repos/${renamed}`);
    await (await gitea.createRepo({ name: renamed })).openIssue({ title: 'Something else' });
    await skep.crashAndRestart();
    await skep.itemReaches(`${renamed}#1`, 'actionable');
    expect(await skep.call('items.list', {})).toMatchObject([{ title: 'Something else', run: null }]);
  });
});
