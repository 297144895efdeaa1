import { describe, expect, test } from 'vitest';
import { giteaSkipReason, type GiteaPull } from '../../support/gitea.ts';
import { until, yardOn, type Pull } from './yard.ts';

const skipReason = await giteaSkipReason('the merge train');

describe.skipIf(skipReason).concurrent('the merge train on Gitea', () => {
  const line = yardOn('gitea', '30s');
  type Line = Awaited<ReturnType<typeof line>>;

  /** Waits for Skep to bring it up to date, and gives its new head. */
  function updated({ repo }: Line, { number, headSha }: Pull) {
    return until(`#${number} to be brought up to date`, async () => {
      const { head } = await repo.api<GiteaPull>('GET', `/pulls/${number}`);
      return head.sha !== headSha && { number, headSha: head.sha };
    }) as Promise<Pull>;
  }

  test('a batch is squashed without its faulty and its conflicting pull request, and the base is never red', async () => {
    const on = await line({ verify: '! test -e bad', merge: 'squash' });
    const pulls = [
      await on.open('a'),
      await on.open('a', 'other\n'),
      await on.open('bad'),
      await on.open('b'),
    ];
    const [first, conflicting, faulty, last] = pulls as [Pull, Pull, Pull, Pull];
    await on.approve(...pulls);

    await on.leaves(first, last);
    await on.rests();
    expect(await on.skep.item(on.ref(conflicting))).toMatchObject({ stage: 'conflict' });
    expect(await on.skep.item(on.ref(faulty))).toMatchObject({
      stage: 'checks-failed',
      why: expect.stringContaining('fails once it is merged with main'),
    });
    const commits = await on.repo.api<{ parents: []; files: { filename: string }[] }[]>('GET', '/commits');
    expect(commits.map(({ parents, files }) => [parents.length, files[0]!.filename])).toEqual([
      [1, 'b'],
      [1, 'a'],
      [0, 'README.md'],
    ]);
    expect((await on.evidence(last))[0]).toMatchObject({ merged: { by: 'approval' } });
    expect(on.notices()).toEqual([]);
  });

  test('with only checks, one at a time is brought up to date and keeps its approval, but only so often', async () => {
    const on = await line({ train: { updates: 1 } });
    const [first, second] = [await on.open('a'), await on.open('b')];
    const pass = ({ headSha }: Pull) => on.repo.status(headSha, 'ci', 'success').then(on.sync);
    await on.repo.commit('main', { moved: '' });
    await pass(first);
    await pass(second);
    await on.approve(first, second);

    const firstAgain = await updated(on, first);
    await on.says(first, /Waits for its checks/);
    expect((await on.trainSays(/Waits for the checks of #1/)).cars).toMatchObject([
      { item: on.ref(first), state: 'updating', estimateAt: null },
      { item: on.ref(second), state: 'waiting' },
    ]);
    expect((await on.skep.item(on.ref(second)))!.pull!.headSha).toBe(second.headSha);
    await pass(firstAgain);
    await on.leaves(first);
    expect((await on.evidence(first))[0]).toMatchObject({
      follows: first.headSha,
      merged: { by: 'approval' },
    });

    const secondAgain = await updated(on, second);
    await on.repo.commit('main', { 'moved-again': '' });
    await pass(secondAgain);
    expect(await on.says(second, /has been brought up to date once/)).toMatchObject({ mover: 'owner' });
    expect(await on.merged()).toEqual([first.number]);
  });
});
