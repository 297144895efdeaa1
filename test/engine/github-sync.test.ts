import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startGitHub, type GitHubRepo } from '../support/github/index.ts';
import { scratchFolder } from '../support/processes.ts';
import { engineOn, VirtualClock } from '../support/virtual-time.ts';

const MINUTE = 60_000;

async function world(pageSize = 100) {
  const clock = new VirtualClock();
  const github = await startGitHub({ now: clock.now, pageSize });
  onTestFinished(() => github.stop());
  return { clock, github };
}

const KINDS = ['open', 'edit', 'label', 'close', 'reopen', 'delete', 'transfer', 'fail', 'drop'] as const;
const round = fc.record({
  // Each event happens just before the request that has this many others ahead of it.
  events: fc.array(fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(30), skip: fc.nat(16) }), {
    minLength: 2,
    maxLength: 8,
  }),
  seconds: fc.constantFrom(0, 1, 30, 70),
  restart: fc.constantFrom(false, false, true),
});

test('random edits, closes, transfers and failed replies during paging end with the store equal to the forge', async () => {
  const { clock, github } = await world(3);
  const property = fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 4 }), async (rounds) => {
    const repos = [await github.createRepo(), await github.createRepo()];
    const [repo, other] = repos as [GitHubRepo, GitHubRepo];
    for (let count = 0; count < 8; count++) await repo.openIssue({ title: `Issue ${count}` });
    await repo.openPull({ title: 'A change' });
    let edits = 0;
    async function happen(kind: (typeof KINDS)[number], pick: number) {
      const issues = await repo.issues();
      const { number } = issues[pick % issues.length] ?? {};
      if (kind === 'open' || !number) await repo.openIssue({ title: 'New' });
      else if (kind === 'edit') await repo.edit(number, { title: `Edit ${++edits}` });
      else if (kind === 'label') await repo.label(number, `label-${++edits}`);
      else if (kind === 'transfer') await repo.transfer(number, other);
      else await repo[kind as 'close' | 'reopen' | 'delete'](number);
    }

    const home = scratchFolder();
    let engine = null as Awaited<ReturnType<typeof engineOn>> | null;
    try {
      for (const { events, seconds, restart } of rounds) {
        const removals = events.map(({ kind, pick, skip }) =>
          kind === 'fail'
            ? github.inject({ skip, status: 500, times: 2 })
            : github.inject(
                kind === 'drop' ? { skip, drop: true } : { skip, before: () => happen(kind, pick) },
              ),
        );
        if (restart) await engine?.close();
        if (restart || !engine) engine = await engineOn(github, repos, clock, home);
        await engine.call('repos.sync', { repo: repo.name }).catch(() => {});
        await clock.run(seconds * 1000, 2);
        removals.forEach((remove) => remove());
      }
      // A change in the middle of one pass may show only in the next.
      for (const { name } of [...repos, ...repos]) await engine!.call('repos.sync', { repo: name });

      const onForge = [];
      for (const each of repos) {
        for (const { number, title, state, labels } of [...(await each.issues()), ...(await each.pulls())]) {
          if (state === 'open')
            onForge.push(`${each.name}#${number} ${title} ${labels.map(({ name }) => name).join()}`);
        }
      }
      const stored = (await engine!.call('items.list', {})).map(
        ({ ref, title, labels }) => `${ref} ${title} ${labels.join()}`,
      );
      expect(stored.sort()).toEqual(onForge.sort());
    } finally {
      await engine?.close();
    }
  });
  await fc.assert(property, { seed: Number(process.env.SKEP_TEST_SEED ?? 3), numRuns: 12 });
});

test('a restart reads nothing again, a reserve is left for the owner, and the quota shown is the real one', async () => {
  const { clock, github } = await world();
  const repo = await github.createRepo();
  await repo.openIssue({ title: 'An issue' });
  await repo.openPull({ title: 'A change' });
  const home = scratchFolder();
  const first = await engineOn(github, [repo], clock, home);
  await clock.run(5 * MINUTE, 1);
  await first.close();

  github.requests.length = 0;
  const engine = await engineOn(github, [repo], clock, home);
  onTestFinished(() => engine.close());
  expect(await engine.call('items.list', {})).toHaveLength(2);
  await clock.run(5 * MINUTE, 1);
  expect(new Set(github.requests.map(({ status }) => status))).toEqual(new Set([304]));

  github.setQuota({ remaining: 100, resetIn: 1800 });
  await clock.run(2 * MINUTE, 1);
  await repo.openIssue({ title: 'Unseen' });
  github.requests.length = 0;
  await clock.run(20 * MINUTE, 1);
  expect(github.requests).toEqual([]);
  expect(await engine.call('items.list', {})).toHaveLength(2);

  await engine.call('items.comment', { item: `${repo.name}#1`, body: 'Mine goes through' });
  expect(await repo.comments(1)).toHaveLength(1);
  let shown: unknown;
  engine.subscribe('forges', {}, ({ changed }) => (shown ??= changed));
  const real = expect.objectContaining({ resource: 'core', remaining: github.quota().remaining });
  expect(shown).toMatchObject([{ quotas: expect.arrayContaining([real]) }]);

  await clock.run(10 * MINUTE, 1);
  expect(await engine.call('items.list', {})).toHaveLength(3);
});
