import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, type TestContext } from 'vitest';
import { startFlakyProxy } from '../../support/flaky-proxy.ts';
import { removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../../support/gitea.ts';
import { Skep } from '../../support/skep.ts';
import { until, type Pull } from './yard.ts';

const skipReason = await giteaSkipReason('a Gitea that will not merge');
const POEM = Array.from({ length: 20 }, (_, line) => `Line ${line}\n`).join('');

describe.skipIf(skipReason).concurrent('a Gitea that will not merge', () => {
  let gitea: Gitea;
  beforeAll(async () => void (gitea = await startGitea({ defaultQueue: true })));
  afterAll(() => gitea.stop().then(removeTemporaryFolders));

  async function project({ onTestFinished }: TestContext, settings = {}) {
    const repo = await gitea.createRepo({ files: { 'poem.txt': POEM } });
    const proxy = await startFlakyProxy(gitea.url);
    const tally = join(temporaryFolder(), 'runs');
    const skep = new Skep(
      {
        forges: { home: { kind: 'gitea', url: proxy.url, token_env: 'FORGE_TOKEN', poll: '5s' } },
        repos: [{ name: repo.name, forge: 'home', verify: `echo * >> '${tally}'` }],
        // Only so that the command can reach its tally.
        confinement: 'off',
        ...settings,
      },
      { FORGE_TOKEN: gitea.token },
    );
    onTestFinished(() => skep.quit().then(() => proxy.stop()));
    const ref = ({ number }: Pull) => `${repo.name}#${number}`;
    const says = (pull: Pull, why: RegExp) =>
      until(`${ref(pull)} to say ${why}`, async () => {
        const item = await skep.item(ref(pull));
        if (item && why.test(item.why)) return item;
        throw new Error(`It is ${item?.stage}: ${item?.why}`);
      });
    return {
      repo,
      proxy,
      skep,
      ref,
      says,
      approve: (...pulls: Pull[]) =>
        skep.call('pulls.approve', {
          pulls: pulls.map((pull) => ({ item: ref(pull), headSha: pull.headSha })),
        }),
      /** The files that each run of the verify command was given. */
      verified: () => readFileSync(tally, 'utf8').trim().split('\n'),
      /** Gitea's check knows nothing of renames, so it calls this unmergeable for good. Git merges it. */
      async editOfRenamedFile() {
        const pull = await repo.openPull({ title: 'Go on', files: { 'poem.txt': `${POEM}The end\n` } });
        await repo.commit('main', { 'poem.txt': null, 'verse.txt': POEM });
        return pull;
      },
    };
  }

  test('only what git cannot merge is a conflict, and the train has the other checked again', async (context) => {
    const { repo, skep, ref, says, approve, editOfRenamedFile } = await project(context);
    const conflicting = await repo.openPull({ title: 'Another verse', files: { 'verse.txt': 'Other\n' } });
    const plain = await repo.openPull({ title: 'Plain' });
    const sound = await editOfRenamedFile();
    await skep.start();

    expect(await says(conflicting, /conflicts with main/)).toMatchObject({ stage: 'conflict' });
    const { actions } = (await says(sound, /git finds no conflict/))!;
    expect(actions).toContainEqual({ id: 'update', label: 'Update branch', disabled: null });
    expect(await says(plain, /sentinel has yet to read it/)).toMatchObject({ stage: 'unread', lead: 'diff' });
    await skep.call('pulls.get', { item: ref(plain) });
    expect(await skep.item(ref(plain))).toMatchObject({ stage: 'ready' });

    await approve(sound);
    await until('its merge', async () => !(await skep.item(ref(sound))));
    expect(await repo.readFile('verse.txt')).toBe(`${POEM}The end\n`);
    expect((await skep.call('pulls.get', { item: ref(sound) })).heads[0]).toMatchObject({
      follows: sound.headSha,
      merged: { by: 'approval' },
    });
  });

  test('where it may not be updated, the tries end and the row names the cause', async (context) => {
    const { proxy, skep, says, approve, editOfRenamedFile } = await project(context, {
      train: { updates: 0 },
    });
    const pull = await editOfRenamedFile();
    await skep.start();
    await says(pull, /Opened by/);
    await approve(pull);
    expect(await says(pull, /^Not merged: Gitea .* git finds no conflict/)).toMatchObject({
      stage: 'ready',
      mover: 'owner',
    });
    expect(proxy.seen(/^POST .*\/(merge|update)$/).map(({ status }) => status)).toEqual(Array(7).fill(405));
  });

  test.for([
    ['goes on with no more testing', false, ['one poem.txt two']],
    ['has its base verified if the rest never comes', true, ['one poem.txt two', 'one poem.txt']],
  ] as const)('an interrupted batch %s', async ([, isHeld, tested], context) => {
    const { repo, proxy, skep, ref, says, approve, verified } = await project(context);
    const [first, second] = [
      await repo.openPull({ title: 'One', files: { one: '1' } }),
      await repo.openPull({ title: 'Two', files: { two: '2' } }),
    ];
    await skep.start();
    await says(second, /Opened by/);
    const isFirstMerged = () => proxy.seen(/^POST .*\/1\/merge$/).some(({ status }) => status === 200);
    // The train reads the base between two merges, and a failure there ends its pass.
    const interrupted = proxy.inject(({ path }) => path.includes('git-upload-pack') && isFirstMerged(), {
      before: () => isHeld && skep.call('items.hold', { item: ref(second) }),
      refuse: 503,
    });
    await approve(first, second);
    await interrupted;
    await until('the train to finish', async () => {
      const open = await skep.call('items.list', {});
      return (
        open.length === Number(isHeld) &&
        verified().length >= tested.length &&
        (await skep.call('train.list', {})).length === 0
      );
    });
    expect(verified()).toEqual(tested);
  });
});
