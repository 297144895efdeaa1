import { describe, expect, test } from 'vitest';
import { until } from '../../support/skep.ts';
import { LONG } from '../../support/tiers.ts';
import { authorAndReviewer, projectsOn } from './forges.ts';

const ADD_FILE = 'echo $N > "part-$N.txt"; git add -A; git commit -qm "Add part $N"';

export function unattendedSuite(kind: 'gitea' | 'github') {
  describe.skipIf(process.platform === 'win32')(`level 6 on ${kind}`, () => {
    const project = projectsOn(kind);

    test('ten issues become ten merges with no click', LONG, async () => {
      const { repo, skep, ref } = await project(authorAndReviewer(ADD_FILE));
      const numbers = Array.from({ length: 10 }, (_, index) => index + 1);
      for (const number of numbers) await repo.openIssue({ title: `Add part ${number}` });
      await skep.start();
      await until(
        'ten merges',
        async () => {
          const [open, runs] = [await skep.call('items.list', {}), await skep.call('runs.list', {})];
          if (open.length === 0 && runs.length > 0) return true;
          throw new Error(open.map((item) => `${item.ref} ${item.stage}: ${item.why}`).join('\n'));
        },
        480_000,
      );

      const pulls = await repo.pulls();
      expect(pulls.map(({ merged }) => merged)).toEqual(numbers.map(() => true));
      for (const number of numbers) expect(await repo.readFile(`part-${number}.txt`)).toBe(`${number}\n`);
      expect((await skep.call('runs.list', {})).map(({ state }) => state)).toEqual(
        [...numbers, ...numbers].map(() => 'done'),
      );
      expect((await skep.call('pulls.get', { item: ref(pulls[0]!.number) })).heads).toMatchObject([
        { writer: { role: 'scanner' }, reviews: [{ verdict: 'approve' }], merged: { by: 'level' } },
      ]);
      expect(skep.output).toMatch(/^Skep is running.*\n$/);
    });

    test('of two that pass alone and fail together, one is held back and the base stays green', async () => {
      const { repo, skep, ref } = await project(
        authorAndReviewer(`[ -e "part-$N.txt" ] || { ${ADD_FILE}; }`),
        {
          repo: { verify: '! { test -e part-1.txt && test -e part-2.txt; }' },
          settings: { train: { soak: '1h' } },
        },
      );
      for (const number of [1, 2]) await repo.openIssue({ title: `Add part ${number}` });
      await skep.start();
      for (const number of [1, 2]) await skep.itemReaches(ref(number), 'train');
      await skep.call('settings.set', { path: ['train', 'soak'], value: '0s' });

      const held = await until('one to come to the owner', async () => {
        const open = (await skep.call('items.list', {})).filter(({ kind }) => kind === 'issue');
        return open.length === 1 && open[0]!.mover === 'owner' && open[0];
      });
      expect(held!).toMatchObject({ stage: 'checks-failed', why: expect.stringMatching(/fails/) });
      expect((await repo.pulls()).filter(({ merged }) => merged)).toHaveLength(1);
      const parts = await Promise.allSettled(
        [1, 2].map(async (number) => repo.readFile(`part-${number}.txt`)),
      );
      expect(parts.filter((part) => part.status === 'fulfilled' && part.value)).toHaveLength(1);
      await until('the train to rest', async () => (await skep.call('train.list', {})).length === 0);
    });
  });
}
