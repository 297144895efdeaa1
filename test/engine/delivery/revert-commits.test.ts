import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Mirror } from '../../../engine/git/mirror.ts';
import { revertPulls, type MergedPull } from '../../../engine/git/revert.ts';
import { createRepository, removeTemporaryFolders, temporaryFolder, type Files } from '../../support/git.ts';

afterAll(removeTemporaryFolders);

type Method = 'merge' | 'squash' | 'rebase' | 'fast-forward';
const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;

function project() {
  const repository = createRepository({ shared: lines('1', '7') });
  const { git, commit } = repository;
  const before = git('rev-parse', 'HEAD');
  const pulls: MergedPull[] = [];

  function land(method: Method, commits: Files[], { tested = true } = {}) {
    const number = pulls.length + 1;
    const onto = git('rev-parse', 'main^{tree}');
    const startSha = method === 'fast-forward' ? git('rev-parse', 'main') : before;
    git('checkout', '-qb', `pull-${number}`, startSha);
    const headSha = commits.map((files) => commit(files)).at(-1)!;
    git('checkout', '-q', 'main');
    if (method === 'rebase') git('cherry-pick', `${startSha}..${headSha}`);
    else git('merge', { merge: '--no-ff', squash: '--squash', 'fast-forward': '--ff-only' }[method], headSha);
    if (method === 'squash') commit({});
    pulls.push({ number, headSha, onto: tested ? onto : null, startSha });
  }

  async function revert() {
    const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
    for (const branch of ['main', ...pulls.map(({ number }) => `pull-${number}`)])
      await mirror.fetch(repository.path, `refs/heads/${branch}`, `refs/heads/${branch}`);
    const tip = git('rev-parse', 'main');
    const head = await revertPulls(mirror, {
      before,
      tip,
      pulls,
      author: { name: 'Owner', email: 'o@example.test' },
    });
    const files = await Promise.all(
      (await mirror.listFiles(head)).map(async (name) => [name, await mirror.readFile(head, name)]),
    );
    return { files: Object.fromEntries(files), subjects: await mirror.subjects(tip, head) };
  }
  return { commit, land, revert, pulls };
}

test.each([
  { method: 'merge', tested: false },
  { method: 'squash', tested: true },
  { method: 'rebase', tested: false },
  { method: 'fast-forward', tested: true },
  { method: 'fast-forward', tested: false },
] as const)(
  "undoes a $method and leaves other people's commits (tested: $tested)",
  async ({ method, tested }) => {
    const { commit, land, revert } = project();
    commit({ earlier: 'theirs' });
    land(method, [{ shared: lines('ours', '7') }, { first: 'ours' }], { tested });
    commit({ shared: lines('ours', 'theirs') });
    land(method, [{ second: 'ours' }], { tested });
    commit({ later: 'theirs' });
    expect(await revert()).toEqual({
      files: { shared: lines('1', 'theirs'), earlier: 'theirs', later: 'theirs' },
      subjects: ['Revert pull request #2', 'Revert pull request #1'],
    });
  },
);

test.each(['merge', 'squash'] as const)(
  'keeps what someone else had changed in the same way before a %s',
  async (method) => {
    const { commit, land, revert } = project();
    commit({ both: 'same' });
    land(method, [{ both: 'same', ours: 'ours' }]);
    expect(Object.keys((await revert()).files)).toEqual(['both', 'shared']);
  },
);

test('refuses when later work builds on the change', async () => {
  const { commit, land, revert } = project();
  land('merge', [{ shared: lines('ours', '7') }]);
  commit({ shared: lines('ours, improved', '7') });
  await expect(revert()).rejects.toThrow(
    '#1 cannot be undone by Skep: later changes bring conflicts in shared',
  );
});

test('refuses a fast-forward whose start is unknown', async () => {
  const { commit, land, revert, pulls } = project();
  commit({ earlier: 'theirs' });
  land('fast-forward', [{ ours: 'ours' }], { tested: false });
  pulls[0]!.startSha = null;
  await expect(revert()).rejects.toThrow("cannot be told from other people's");
});

test('refuses when it has been undone already', async () => {
  const { commit, land, revert } = project();
  land('squash', [{ ours: 'ours' }]);
  commit({ ours: null });
  await expect(revert()).rejects.toThrow('undone already');
});
