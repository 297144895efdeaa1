import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../support/git.ts';
import { until, yardOn, type Pull } from '../merge/yard.ts';

describe.skipIf(process.platform === 'win32')("what the owner's word covers", () => {
  const line = yardOn('github', '1h');
  type Line = Awaited<ReturnType<typeof line>>;

  async function accept(on: Line, pull: Pull) {
    const { digest } = await on.skep.call('items.get', { item: on.ref(pull) });
    await on.skep.call('pulls.accept', { ...on.pinned(pull), digest });
  }

  test.concurrent('no yes counts for a pull request that was retargeted after the look', async () => {
    const on = await line({ verify: 'true' });
    await on.repo.commit('release', { version: '1' });
    const pull = await on.open('AGENTS.md', 'Be brief.\n', { as: 'outsider' });
    await on.repo.edit(pull.number, { base: 'release' });
    await on.sync();

    const why = '#1 targets release, not main. Look at it again.';
    for (const baseRef of ['main', undefined]) {
      const seen = on.pinned({ ...pull, baseRef });
      await expect(accept(on, { ...pull, baseRef })).rejects.toThrow(why);
      await expect(on.skep.call('pulls.clearAlerts', seen)).rejects.toThrow(why);
      expect(await on.skep.call('pulls.approve', { pulls: [seen] })).toMatchObject([{ refusal: why }]);
    }
    expect(await on.evidence(pull)).toMatchObject([{ acceptedAt: null, clearedAt: null, approvedAt: null }]);
    // A no holds wherever it is aimed.
    expect(await on.skep.call('pulls.reject', { pulls: [on.pinned(pull)] })).toMatchObject([
      { refusal: null },
    ]);

    const seenAgain = { ...pull, baseRef: 'release' };
    await accept(on, seenAgain);
    await on.skep.call('pulls.clearAlerts', on.pinned(seenAgain));
    await on.approve(seenAgain);
  });

  test.concurrent('Adopt waits for alerts, and ignores an issue that an unaccepted edit names', async () => {
    const on = await line({});
    const pull = await on.open('AGENTS.md', 'Be brief.\n', { as: 'outsider' });
    const issue = await on.repo.openIssue({ title: 'Something else' });
    await on.sync();
    await accept(on, pull);
    const adopt = () => on.skep.call('deliveries.adopt', on.pinned(pull));
    await expect(adopt()).rejects.toThrow('clear the alert');
    expect((await on.skep.item(on.ref(pull)))!.actions).toContainEqual(
      expect.objectContaining({ id: 'adopt', disabled: expect.stringContaining('clear the alert') }),
    );

    await on.skep.call('pulls.clearAlerts', on.pinned(pull));
    await on.repo.edit(pull.number, { body: `Closes #${issue}` });
    expect(await on.skep.run((await adopt()).run)).toMatchObject({ item: null });
  });

  test.concurrent("an adopted outsider's code never meets the owner's copied files", async () => {
    const secret = join(temporaryFolder(), 'secret');
    writeFileSync(secret, 'A key\n');
    const on = await line({ verify: 'test ! -e secret', copy: { secret } });
    const pull = await on.open('theirs', 'New\n', { as: 'outsider' });
    await on.sync();
    await accept(on, pull);
    const { run } = await on.skep.call('deliveries.adopt', on.pinned(pull));
    await on.skep.runReaches(run, 'done');

    // On a base that has moved, the train has to test it again.
    await on.repo.commit('main', { later: '1' });
    const ours = (await on.skep.item(on.ref({ number: 2 })))!.pull!;
    await on.approve(ours);
    const tests = await until("the train's test", async () => {
      const { verifications } = (await on.evidence(ours))[0]!;
      return verifications.some(({ where }) => where === 'train') && verifications;
    });
    expect(tests).toMatchObject([
      { where: 'alone', result: 'passed' },
      { where: 'train', result: 'passed' },
    ]);
  });

  test.concurrent('a revert that was discarded is offered again', async () => {
    const on = await line({ verify: 'true' });
    const pull = await on.open('a');
    for (const sha of [(await on.repo.tip())!, pull.headSha]) await on.repo.status(sha, 'ci', 'success');
    await on.approve(pull);
    await on.trainSays(/Waits for the checks of main/);
    await on.repo.status((await on.repo.tip())!, 'ci', 'failure');
    await on.sync();
    await on.trainSays(/ci failed on main/);
    const revert = async () => (await on.skep.call('deliveries.revert', { repo: on.repo.name })).run;
    const offered = async () => (await on.train())!.stopped!.revertRun;

    const run = await revert();
    await on.skep.runReaches(run, 'done');
    expect(await offered()).toBe(run);
    await on.skep.call('items.close', { item: on.ref({ number: 2 }) });
    await until('the discard', () => on.skep.call('runs.discard', { run }).then(() => true));
    expect(await offered()).toBeNull();
    const again = await revert();
    expect(again).not.toBe(run);
    expect(await offered()).toBe(again);
  });
});
