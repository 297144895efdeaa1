import { describe, expect, test } from 'vitest';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { HostedSkep } from '../conformance/hosted-skep.ts';
import { governed } from './governed.ts';

const DAY_MS = 24 * 60 * 60_000;

describe.skipIf(process.platform === 'win32')('levels', () => {
  test('no work starts no agent, and an issue that fails three times is parked (F8)', async () => {
    const { skep, runs, open } = await governed(HostedSkep, 'exit 1', { level: 6 });
    async function pass(ms: number) {
      await skep.quit();
      skep.aheadMs += ms;
      await skep.start();
    }
    await pass(DAY_MS);
    expect(await skep.call('governor.status', {})).toMatchObject({ mode: 'idle', waits: [], starts: [] });

    const issue = await open('The answer is wrong');
    const hasFailed = (times: number) =>
      until(
        `failure ${times}`,
        async () => (await runs()).filter(({ state }) => state === 'failed').length >= times,
      );
    await hasFailed(1);
    await pass(15_000);
    await hasFailed(2);
    expect((await skep.item(issue))!.why).toContain('Skep will try again');
    expect(skep.output).toBe('');
    await pass(60_000);
    expect((await skep.itemReaches(issue, 'failed')).why).toContain('Parked after 3 failures');

    await pass(DAY_MS);
    expect(await skep.call('governor.status', {})).toMatchObject({ waits: [], slots: { used: 0 } });
    expect(await runs()).toHaveLength(3);
    expect(skep.output.match(/^Failed: /gm)).toHaveLength(1);
  });

  test("a level takes what its preview said, less what is kept back or pinned, and level 6 a few of the agents' issues", async () => {
    const file = (title: string) => `skep tool file_issue '{"title":"${title}","body":"Seen on the way."}'`;
    const script = `case $SKEP_ITEM in *app#1) ${file('A leak')}; ${file('A hang')};; esac; ${WAIT_FOR_RELEASE}`;
    const { skep, runs, runsOn, runOn, open, set } = await governed(HostedSkep, script, {
      repos: { 'me/app': {}, 'me/lib': { level: 2 } },
      limits: { load: 1000, agents: 4 },
    });
    const [taken, kept, pinned] = [
      await open('A crash'),
      await open('Wrong docs'),
      await open('A crash', 'me/lib'),
    ];
    expect(await skep.call('level.preview', { level: 5 })).toMatchObject({
      from: 2,
      issues: [
        { item: taken, role: 'scanner' },
        { item: kept, role: 'guide' },
      ],
      pinned: ['me/lib'],
      cost: { runs: 0, typical: null },
    });
    await expect(skep.call('level.set', { level: 5, keepBack: [taken, 'me/app#99'] })).rejects.toThrow(
      'me/app#99',
    );
    expect((await skep.call('settings.get', {})).level).toBe(2);
    expect(await runs()).toEqual([]);

    await skep.call('level.set', { level: 5, keepBack: [kept] });
    await skep.agentWaits(await runOn(taken));
    const filed = ['me/app#3', 'me/app#4'];
    for (const item of filed) await skep.itemReaches(item, 'triage');
    expect(await runs()).toHaveLength(1);

    await set('limits.own_issues', 1);
    await skep.call('level.set', { level: 6 });
    await runOn(filed[0]!);
    await skep.call('governor.release', { item: kept });
    expect(await skep.run(await runOn(kept))).toMatchObject({ role: 'guide' });
    expect((await skep.item(filed[1]!))!.stage).toBe('triage');
    expect(await runsOn(pinned)).toEqual([]);

    await skep.call('level.set', { level: 5, repo: 'me/lib' });
    const inPinned = await runOn(pinned);
    expect((await skep.call('level.preview', { level: 2 })).stops).toBe(3);
    await skep.call('level.set', { level: 2 });
    await until(
      'three runs to stop',
      async () => (await runs()).filter(({ state }) => state === 'stopped').length === 3,
    );
    expect((await skep.run(inPinned)).state).toBe('working');

    await skep.passAwake(15_000);
    await skep.call('level.set', { level: 5 });
    await until('the same runs to carry on', async () =>
      (await runs()).every(({ state }) => state === 'working'),
    );
    expect(await runs()).toHaveLength(4);
  });
});
