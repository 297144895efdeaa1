import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE, type Skep } from '../../support/skep.ts';
import { projectsOn } from '../merge/forges.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const titles = async (skep: Skep) => (await skep.call('inbox.list', {})).map(({ title }) => title);
const shows = (skep: Skep, expected: unknown[]) =>
  expect.poll(() => titles(skep), { timeout: 90_000 }).toEqual(expected);

describe.each(['github', 'gitea'] as const)('on %s', (kind) => {
  const project = projectsOn(kind);

  test('a red default branch is one incident, fixed once, acknowledged once, and gone when it passes', async () => {
    const script = `cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"; ${WAIT_FOR_RELEASE}`;
    const { server, repo, skep } = await project(script, { settings: { level: 2 } });
    const report = (sha: string, state: string, description = '') =>
      repo.api('POST', `/statuses/${sha}`, { state, context: 'unit', description });
    await report(await repo.tip(), 'failure', `Expected 42, got 41 with ${server.token}`);
    await skep.start();
    await shows(skep, [`main is failing: ${repo.name}`]);
    const { id: entry } = (await skep.call('inbox.list', {}))[0]!;

    const clicks = await Promise.allSettled(
      [1, 2].map(() => skep.call('incidents.fix', { entry, note: 'See sum.js' })),
    );
    const [run, ...rivals] = clicks.flatMap((click) => (click.status === 'fulfilled' ? click.value.run : []));
    expect(rivals).toEqual([]);
    await skep.agentWaits(run!);
    expect(readFileSync(skep.scratch(run!, 'prompt'), 'utf8')).toMatch(
      /unit failed[^]*Expected 42, got 41[^]*See sum\.js/,
    );
    expect(readFileSync(skep.scratch(run!, 'prompt'), 'utf8')).not.toContain(server.token);
    await expect(skep.call('incidents.fix', { entry })).rejects.toThrow('A run is fixing it.');
    await skep.call('runs.stop', { run: run! });

    await skep.call('incidents.acknowledge', { entry });
    await skep.crashAndRestart();
    const next = await repo.commit('main', { 'sum.js': '42\n' });
    await report(next, 'pending');
    expect((await skep.call('app.status', {})).summary.inbox.waiting).toBe(0);
    await skep.call('incidents.acknowledge', { entry, acknowledged: false });
    expect(await titles(skep)).toHaveLength(1);

    await report(next, 'success');
    await shows(skep, []);
    expect(skep.output.match(/main is failing/g)).toHaveLength(1);
  });
});

test('a gap in the set-up is an incident until it is mended', async () => {
  const { skep, settings } = await localProject(COMMIT_FIX, { repo: { verify: undefined } });
  expect(await titles(skep)).toEqual([]);
  await skep.fix(ISSUE);
  await shows(skep, ['No verify command: me/app', 'Ready to merge: me/app#2']);
  expect((await skep.cli('status')).stdout).toContain('Need you: 2.');
  expect((await skep.cli('inbox')).stdout.trim().split('\n')).toHaveLength(2);
  const [gap, merge] = await skep.call('inbox.list', {});
  await expect(skep.call('incidents.fix', { entry: gap!.id })).rejects.toThrow('no agent can');
  await expect(skep.call('incidents.acknowledge', { entry: merge!.id })).rejects.toThrow('only be snoozed');
  await skep.call('inbox.snooze', { entry: merge!.id, minutes: 60 });

  skep.configure('level: [');
  await until('the incident', async () => (await titles(skep)).includes('Your settings were not applied'));
  skep.configure({ ...settings, repos: [{ ...settings.repos[0], verify: null }] });
  await shows(skep, []);
  expect((await skep.cli('inbox')).stdout).toBe('Nothing needs you.\n');
});

test('tasks that fail for one reason are one card, as is a failed button however often it is pressed', async () => {
  const { skep } = await localProject('exit 3');
  for (const task of ['One', 'Two'])
    await skep.runReaches((await skep.call('runs.start', { repo: 'me/app', task })).run, 'failed');
  for (const action of ['Hold', 'Hold']) await skep.call('incidents.report', { action, reason: 'No route.' });
  await shows(skep, ['2 runs failed: me/app', 'Did not work: Hold']);
  await skep.call('incidents.acknowledge', { entry: (await skep.call('inbox.list', {}))[1]!.id });
  await skep.call('incidents.report', { action: 'Hold', reason: 'No route.' });
  expect(await titles(skep)).toHaveLength(2);
  expect(skep.output).not.toContain('Did not work');
  expect(await skep.call('inbox.away', { since: 0 })).toMatchObject({
    runs: { done: 0, failed: 2 },
    stuck: { total: 2 },
  });
});
