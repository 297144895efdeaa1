import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../support/git.ts';
import { BOT } from '../../support/github/index.ts';
import { until, waitAs, yardOn, type Pull } from './yard.ts';

describe.skipIf(process.platform === 'win32')('the merge train on GitHub', () => {
  // The tests say when to read, so that nothing passes only because a poll came by.
  const line = yardOn('github', '1h');

  test.concurrent('rules that want an up-to-date branch turn batching off', async () => {
    const on = await line({ verify: waitAs('strict') });
    await on.repo.protect({ checks: ['ci'], strict: true });
    const [first, second] = [await on.open('a'), await on.open('b')];
    for (const { headSha } of [first, second]) await on.repo.checkRun(headSha, 'ci', 'success');
    await on.approve(first, second);
    let trial = await on.verifying('strict');
    expect(trial.files).toEqual(['README.md', 'a']);
    trial.release();

    await on.says(second, /Waits for ci/);
    expect(await on.merged()).toEqual([first.number]);
    await on.repo.checkRun((await on.repo.tip(second.branch))!, 'ci', 'success');
    await on.sync();
    trial = await on.verifying('strict');
    expect(trial.files).toEqual(['README.md', 'a', 'b']);
    trial.release();
    await on.leaves(second);
    await on.rests();
  });

  test.concurrent(
    'a required queue gets what has been verified, and what it drops comes to the owner',
    async () => {
      const on = await line({ verify: '! test -e bad' });
      await on.repo.ruleset({ mergeQueue: true });
      const pulls = [await on.open('a'), await on.open('bad'), await on.open('b')];
      const [first, faulty, dropped] = pulls as [Pull, Pull, Pull];
      const isQueued = async ({ number }: Pull) => (await on.repo.pull(number)).queued;
      await on.approve(...pulls);
      await on.says(dropped, /In the forge's merge queue/);
      expect(await Promise.all(pulls.map(isQueued))).toEqual([true, false, true]);
      await on.says(faulty, /fails once it is merged/);
      expect(await on.skep.call('pulls.reject', { pulls: [on.pinned(dropped)] })).toMatchObject([
        { refusal: expect.stringContaining('Take it out there') },
      ]);

      await on.repo.drainQueue({ fail: [dropped.number] });
      await on.sync();
      expect(await on.says(dropped, /merge queue dropped it/)).toMatchObject({ mover: 'owner' });
      await on.leaves(first);
      await on.rests();
      expect(await isQueued(dropped)).toBe(false);

      await on.approve(dropped);
      await on.says(dropped, /In the forge's merge queue/);
      await on.repo.drainQueue();
      await on.sync();
      await on.leaves(dropped);
      await on.rests();
    },
  );

  test.concurrent(
    "someone else's breaking push is not blamed on a merge, and Resume starts a stopped train",
    async () => {
      const on = await line({ verify: 'true' });
      const tip = async () => (await on.repo.tip())!;
      const pulls = [await on.open('a'), await on.open('b'), await on.open('c')];
      const [sound, breaking, next] = pulls as [Pull, Pull, Pull];
      for (const sha of [await tip(), ...pulls.map(({ headSha }) => headSha)])
        for (const name of ['ci', 'lint']) await on.repo.checkRun(sha, name, 'success');
      async function merge(pull: Pull) {
        await on.approve(pull);
        await on.leaves(pull);
        await on.trainSays(/Waits for the checks of main/);
        return tip();
      }

      const merged = await merge(sound);
      const pushed = await on.repo.commit('main', { pushed: '' });
      await on.repo.checkRun(pushed, 'lint', 'failure');
      for (const name of ['ci', 'lint']) await on.repo.checkRun(merged, name, 'success');
      await on.rests();
      expect(on.notices()).toEqual([]);

      const red = await merge(breaking);
      for (const name of ['ci', 'lint']) await on.repo.checkRun(red, name, 'failure');
      await on.approve(next);
      await on.says(next, /stopped. ci failed on main after #2 was merged/);
      await on.skep.call('train.resume', { repo: on.repo.name });
      await on.leaves(next);
      for (const name of ['ci', 'lint']) await on.repo.checkRun(await tip(), name, 'failure');
      await on.rests();
      expect(on.notices()).toEqual([expect.stringContaining('Merge train stopped')]);
    },
  );

  test.concurrent(
    'a push in the instant before a merge stops the train if the two fail together',
    async () => {
      const on = await line({ verify: '! { test -e a && test -e pushed; }' });
      const pull = await on.open('a');
      on.server.inject({
        match: `PUT /repos/${on.repo.name}/pulls/1/merge`,
        before: () => on.repo.commit('main', { pushed: '' }),
      });
      await on.approve(pull);
      await until('the train to stop', async () => (await on.train())?.stopped);
      await on.repo.commit('main', { pushed: null });
      await on.rests();
      expect(on.notices()).toEqual([expect.stringMatching(/Merge train stopped.* after #1 was merged/)]);
    },
  );

  test.concurrent(
    'commits that are removed from the base are not put back, and other approvals hold',
    async () => {
      const on = await line({ verify: waitAs('rewound') });
      const start = (await on.repo.tip())!;
      const earlier = await on.open('a');
      await on.repo.commit('main', { leaked: '' });
      const later = await on.open('b');
      await on.approve(earlier, later);
      let trial = await on.verifying('rewound');
      on.repo.git('update-ref', 'refs/heads/main', start);
      trial.release();

      expect(await on.says(later, /removed from main/)).toMatchObject({ mover: 'owner' });
      trial = await on.verifying('rewound');
      expect(trial.files).toEqual(['README.md', 'a']);
      trial.release();
      await on.leaves(earlier);
      await on.rests();
    },
  );

  test.concurrent('a second pull request does not slip in while the issue is still open', async () => {
    const on = await line({ verify: 'true' });
    const issue = await on.repo.openIssue({ title: 'It is wrong' });
    // GitHub closes it only for a merge into the default branch.
    await on.repo.commit('release', { version: '1' });
    const open = (title: string) => on.repo.openPull({ title, body: `Fixes #${issue}`, base: 'release' });
    const [first, second] = [await open('a'), await open('b')];
    await on.approve(...[first, second].map((pull) => ({ ...pull, baseRef: 'release' })));
    await on.says(second, /#2 has been merged for #1 already/);
    await on.rests();
  });

  test.concurrent(
    'a test counts for nothing once the base has moved, or a pull request is pushed to, held or paused',
    async () => {
      const on = await line({ verify: waitAs('moving'), train: { batch: 3 } });
      const [pushed, held, kept] = [await on.open('pushed'), await on.open('held'), await on.open('kept')];
      const later = await on.open('later');
      const pause = (paused: boolean) => on.skep.call('governor.pauseRepo', { repo: on.repo.name, paused });
      const cars = async () => (await on.train())!.cars;
      await on.approve(later, kept, held, pushed);

      let trial = await on.verifying('moving');
      expect(trial.files).toEqual(['README.md', 'held', 'kept', 'pushed']);
      expect(await cars()).toMatchObject([
        ...[pushed, held, kept].map((pull) => ({ item: on.ref(pull), state: 'testing', estimateAt: null })),
        { item: on.ref(later), state: 'waiting', estimateAt: null },
      ]);
      await on.repo.commit('main', { moved: '' });
      trial.release();

      trial = await on.verifying('moving');
      expect(trial.files).toEqual(['README.md', 'held', 'kept', 'moved', 'pushed']);
      const [front, , , back] = await cars();
      expect(back!.estimateAt).toBeGreaterThan(front!.estimateAt!);
      // Nothing tells Skep of these two but its own look before each merge.
      await on.repo.commit(pushed.branch, { more: '' });
      await on.repo.label(held.number, 'hold');
      trial.release();

      for (
        trial = await on.verifying('moving');
        trial.files.includes('held');
        trial = await on.verifying('moving')
      )
        trial.release();
      expect(trial.files).toEqual(['README.md', 'kept', 'later', 'moved']);
      await pause(true);
      await on.trainSays(/pause/i);
      expect(await on.merged()).toEqual([]);

      await pause(false);
      (await on.verifying('moving')).release();
      await on.leaves(kept, later);
      await on.rests();
      expect(await on.merged()).toEqual([kept.number, later.number]);
      expect(await on.skep.item(on.ref(pushed))).toMatchObject({ stage: 'ready', mover: 'owner' });
      expect(await on.skep.item(on.ref(held))).toMatchObject({ stage: 'held' });
    },
  );

  test.concurrent('what nothing tests cannot be approved, and merges only by Merge now', async () => {
    const on = await line({ level: 6 });
    const pull = await on.open('a');
    await on.sync();
    expect(await on.skep.call('pulls.approve', { pulls: [on.pinned(pull)] })).toMatchObject([
      { refusal: expect.stringContaining('Nothing tests it') },
    ]);
    expect(await on.train()).toBeUndefined();
    await on.skep.call('items.merge', on.pinned(pull));
    await on.leaves(pull);
  });

  test.concurrent(
    'a base that fails by itself blames nobody, and the train goes on once it is mended',
    async () => {
      const on = await line({ verify: '! test -e bad' }, { bad: '', 'README.md': '# Test\n' });
      const pull = await on.open('a');
      await on.approve(pull);
      expect(await on.says(pull, /fails on main itself/)).toMatchObject({ stage: 'train', mover: 'skep' });
      await on.repo.commit('main', { bad: null });
      await on.leaves(pull);
      expect(on.notices()).toEqual([expect.stringContaining('main is failing')]);
    },
  );

  test.concurrent("a named bot's bumps merge together at level 6, and its other changes do not", async () => {
    const on = await line(
      { level: 6, verify: 'true', train: { soak: '1h' }, sentinel: { bots: [BOT] } },
      { 'requirements.txt': 'flask==3.0.0\n', 'docs/requirements.txt': 'sphinx==7.0.0\n' },
    );
    const as = BOT;
    const bumps = [
      await on.open('requirements.txt', 'flask==3.0.1\n', { as }),
      await on.open('docs/requirements.txt', 'sphinx==7.1.0\n', { as }),
    ];
    const other = await on.open('app.py', 'print(1)\n', { as });
    await on.sync();
    for (const bump of bumps) await on.says(bump, /It soaks/);
    await on.configure({ train: {} });

    await on.leaves(...bumps);
    await on.rests();
    expect((await on.evidence(bumps[0]!))[0]).toMatchObject({
      alerts: [],
      verifications: [{ result: 'passed', with: [bumps[1]!.number] }],
      merged: { by: 'level' },
    });
    expect(await on.skep.item(on.ref(other))).toMatchObject({ stage: 'ready', mover: 'owner' });
  });

  test.concurrent(
    "an alert blocks both kinds of merge until it is cleared for that commit, but not the owner's own",
    async () => {
      const on = await line({ verify: 'true' });
      const pull = await on.open('AGENTS.md');
      const own = await on.open('CLAUDE.md', 'Be brief.\n', { as: 'maintainer' });
      async function expectBlocked(head: Pull) {
        await on.sync();
        await expect(on.skep.call('items.merge', on.pinned(head))).rejects.toThrow('clear the alert');
        expect(await on.skep.call('pulls.approve', { pulls: [on.pinned(head)] })).toMatchObject([
          { refusal: expect.stringContaining('clear the alert') },
        ]);
      }
      await expectBlocked(pull);
      await on.skep.call('pulls.clearAlerts', on.pinned(pull));
      const pushed = { ...pull, headSha: await on.repo.commit(pull.branch, { 'AGENTS.md': 'More.\n' }) };
      await expectBlocked(pushed);

      await on.skep.call('pulls.clearAlerts', on.pinned(pushed));
      await on.approve(pushed, own);
      await on.leaves(pushed, own);
      expect((await on.evidence(own))[0]).toMatchObject({
        alerts: [{ rule: 'agent_instructions' }],
        alertsAreNotes: true,
        clearedAt: null,
      });
    },
  );

  test.concurrent(
    "an outsider's code is run only once it is accepted, and without the owner's files",
    async () => {
      const secret = join(temporaryFolder(), 'secret');
      writeFileSync(secret, 'A key\n');
      const on = await line({ verify: waitAs('outsider'), copy: { secret } });
      const [theirs, ours] = [await on.open('theirs', '', { as: 'outsider' }), await on.open('ours')];
      await on.sync();
      expect(await on.skep.call('pulls.approve', { pulls: [theirs, ours].map(on.pinned) })).toMatchObject([
        { refusal: expect.stringContaining('only after you accept it') },
        { refusal: null },
      ]);
      let trial = await on.verifying('outsider');
      expect(trial.files).toEqual(['README.md', 'ours', 'secret']);
      trial.release();
      await on.leaves(ours);

      const { digest } = await on.skep.call('items.get', { item: on.ref(theirs) });
      await on.skep.call('pulls.accept', { ...on.pinned(theirs), digest });
      await on.approve(theirs);
      trial = await on.verifying('outsider');
      expect(trial.files).toEqual(['README.md', 'ours', 'theirs']);
      trial.release();
      await on.leaves(theirs);
    },
  );

  test.concurrent(
    'a base that goes red stops the train for all but the revert, until it is green',
    async () => {
      const on = await line({ verify: 'true' });
      const report = async (state: 'success' | 'failure') =>
        on.repo.status((await on.repo.tip())!, 'ci', state);
      const [breaking, next] = [await on.open('a'), await on.open('b')];
      await report('success');
      for (const { headSha } of [breaking, next]) await on.repo.status(headSha, 'ci', 'success');
      await on.approve(breaking);
      await on.trainSays(/Waits for the checks of main/);
      await report('failure');
      await on.approve(next);

      await on.says(next, /The merge train has stopped. ci failed on main after #1 was merged/);
      expect((await on.train())!.stopped).toMatchObject({ pulls: [on.ref(breaking)], revertRun: null });
      const { run } = await on.skep.call('deliveries.revert', { repo: on.repo.name });
      await until('the revert to be opened', async () => (await on.skep.run(run)).state === 'done');
      const revert = (await on.skep.item(on.ref({ number: 3 })))!.pull!;
      await on.repo.status(revert.headSha, 'ci', 'success');
      await on.approve(revert);
      await on.leaves(revert);
      expect(await on.merged()).toEqual([breaking.number, revert.number]);
      expect(on.repo.git('ls-tree', '--name-only', 'main')).toBe('README.md');

      await report('success');
      await on.leaves(next);
      expect(on.notices()).toEqual([expect.stringContaining('Merge train stopped')]);
    },
  );

  test('once all is merged and green, the train asks the forge for nothing more', async () => {
    const on = await line({ verify: 'true' });
    const pulls = [await on.open('a'), await on.open('b')];
    await on.approve(...pulls);
    await on.leaves(...pulls);
    await on.rests();
    // Another train's whole journey is the measure of time here.
    const other = await line({ verify: 'true' });
    const pull = await other.open('a');
    await on.sync();
    on.server.requests.length = 0;
    await other.approve(pull);
    await other.leaves(pull);
    await other.rests();
    expect(on.server.requests.filter(({ path }) => `${path}/`.match(`${on.repo.name}[/.]`))).toEqual([]);
    expect(await on.train()).toBeUndefined();
  });
});
