import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { afterAll, beforeAll, expect } from 'vitest';
import { removeTemporaryFolders, type Files } from '../../support/git.ts';
import { startGitea } from '../../support/gitea.ts';
import { startGitHub } from '../../support/github/index.ts';
import { shellAgent, Skep, until as untilWithin } from '../../support/skep.ts';

export interface Pull {
  number: number;
  headSha: string;
  baseRef?: string;
}

/** For a verify command: shows the test which files it was given, and waits to be let go. */
export const waitAs = (name: string) =>
  `ls > "$TMPDIR/files"; mv "$TMPDIR/files" "$TMPDIR/${name}"; until [ -e "$TMPDIR/go" ]; do sleep 0.05; done`;

/** The tests of a suite run side by side, so each waits for the others' work too. */
export const until = <Found>(what: string, look: () => Found | Promise<Found>) =>
  untilWithin(what, look, 400_000);

const START = { gitea: () => startGitea({ defaultQueue: true }), github: startGitHub };

/** Call inside a suite. One forge and one Skep for all of its tests, each of which adds a repository of its own. */
export function yardOn<Kind extends keyof typeof START>(kind: Kind, poll: string) {
  type Server = Awaited<ReturnType<(typeof START)[Kind]>>;
  let server: Server;
  let skep: Skep;
  const repos = new Map<string, object>();
  const inTurn = pLimit(1);

  beforeAll(async () => {
    server = (await START[kind]()) as Server;
    const settings = {
      forges: { home: { kind, url: server.url, token_env: 'FORGE_TOKEN', poll } },
      review: { auto: 'off' },
      limits: { verifies: 8, load: 1000, free_memory_mb: 0, free_disk_mb: 0 },
      ...shellAgent('true'),
    };
    skep = await new Skep(settings, { FORGE_TOKEN: server.token }).start();
  });
  afterAll(async () => {
    await skep.quit();
    await server.stop();
    removeTemporaryFolders();
  });

  return async function line(settings: object, files: Files = { 'README.md': '# Test\n' }) {
    const repo = (await server.createRepo({ files })) as Awaited<ReturnType<Server['createRepo']>>;
    const ref = ({ number }: { number: number }) => `${repo.name}#${number}`;
    const pinned = (pull: Pull) => ({ item: ref(pull), headSha: pull.headSha, baseRef: pull.baseRef });
    const train = async () => (await skep.call('train.list', {})).find((row) => row.repo === repo.name);

    function configure(change: object = {}) {
      repos.set(repo.name, { name: repo.name, forge: 'home', ...settings, ...change });
      return inTurn(() => skep.call('settings.set', { path: ['repos'], value: [...repos.values()] as [] }));
    }

    async function sync() {
      if (!repos.has(repo.name)) await configure();
      await skep.call('repos.sync', { repo: repo.name });
    }

    /** Waits until its row gives this reason, and returns the row. */
    const says = (pull: { number: number }, why: RegExp) =>
      until(`${ref(pull)} to say ${why}`, async () => {
        const item = await skep.item(ref(pull));
        if (item && why.test(item.why)) return item;
        throw new Error(`It is ${item?.stage}: ${item?.why} The train: ${(await train())?.why}`);
      });

    return {
      server,
      skep,
      repo,
      ref,
      pinned,
      train,
      configure,
      sync,
      says,
      open: (file: string, text = `${file}\n`, more: { body?: string; as?: string } = {}) =>
        repo.openPull({ title: `Change ${file}`, files: { [file]: text }, ...more }),

      async approve(...pulls: Pull[]) {
        await sync();
        const results = await skep.call('pulls.approve', { pulls: pulls.map(pinned) });
        expect(results.flatMap(({ refusal }) => refusal ?? [])).toEqual([]);
      },

      /** As the forge has it. */
      merged: async () =>
        (await repo.pulls()).flatMap(({ merged, number }) => (merged ? number : [])).sort((a, b) => a - b),

      async leaves(...pulls: { number: number }[]) {
        for (const pull of pulls)
          await until(`${ref(pull)} to merge`, async () => {
            const item = await skep.item(ref(pull));
            if (!item) return true;
            throw new Error(`It is ${item.stage}: ${item.why} The train: ${(await train())?.why}`);
          });
      },

      rests: () =>
        until('the train to rest', async () => {
          const row = await train();
          if (!row) return true;
          throw new Error(row.why);
        }),

      trainSays: (why: RegExp) =>
        until(`the train to say ${why}`, async () => {
          const row = await train();
          if (row && why.test(row.why)) return row;
          throw new Error(row?.why);
        }),

      evidence: async (pull: Pull) => (await skep.call('pulls.get', { item: ref(pull) })).heads,

      notices: () => skep.output.split('\n').filter((notice) => notice.includes(`${repo.name}. `)),

      /** The next run of a verify command that waits under this name. */
      async verifying(name: string) {
        const path = await until(
          `a test of ${repo.name}`,
          () => globSync(`runs/*/tmp/${name}`, { cwd: skep.home })[0],
        ).then((found) => join(skep.home, found!));
        const given = readFileSync(path, 'utf8').split('\n').filter(Boolean);
        rmSync(path);
        return { files: given, release: () => writeFileSync(join(dirname(path), 'go'), '') };
      },
    };
  };
}
