import { pbkdf2Sync } from 'node:crypto';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { locateInstallation } from '../../engine/config/installation.ts';
import type { Summary } from '../../engine/contract/app.ts';
import type { ItemRow } from '../../engine/contract/items.ts';
import { applyViewMessage, type ViewData, type ViewMessage } from '../../engine/contract/live.ts';
import { startEngine } from '../../engine/engine.ts';
import { openStore } from '../../engine/store/store.ts';
import { flags } from '../../engine/store/tables/state.ts';
import { withinShare } from '../../engine/views/time-share.ts';
import { createViewDiffer } from '../../engine/views/view-differ.ts';
import { createRepository } from '../support/git.ts';
import { scratchFolder, until } from '../support/processes.ts';

test('applying the messages gives each reading back, with no gap in their numbers', async () => {
  const row = fc.record({ id: fc.nat(8), value: fc.nat(2) });
  const reading = fc.record({
    rows: fc.uniqueArray(row, { selector: ({ id }) => id }),
    meta: fc.option(fc.nat(1)),
  });
  await fc.assert(
    fc.property(fc.array(reading), (readings) => {
      const diff = createViewDiffer();
      let shown: ViewData | null = null;
      let next = 0;
      for (const data of readings) {
        const message = diff(data);
        if (message) expect(message.seq).toBe(next++);
        if (message) shown = applyViewMessage(shown, message);
        expect(shown).toEqual(data);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('a view gets a snapshot and then only the rows that changed, and agrees with the summary', async () => {
  const homeRoot = scratchFolder();
  const engine = await startEngine({
    homeRoot,
    env: { PATH: process.env.PATH, TERM: 'dumb' },
    now: Date.now,
    notify() {},
  });
  onTestFinished(() => engine.close());
  const source = createRepository({
    'package.json': '{"scripts":{"test":"node t"}}',
    'package-lock.json': '{}',
  }).path;
  expect(await engine.call('repos.inspect', { source: ` "${source}" ` })).toMatchObject({
    setup: 'npm ci',
    verify: 'npm test',
  });
  const { repo } = await engine.call('repos.add', { source, setup: null });
  await expect(engine.call('repos.add', { source })).rejects.toThrow('already has this repository');
  expect((await engine.call('settings.get', {})).repos).toMatchObject([
    { name: 'local/project', verify: 'npm test' },
  ]);
  for (const title of ['One', 'Two', 'Three']) await engine.call('items.create', { repo, title });

  const messages: ViewMessage[] = [];
  let summary!: Summary;
  engine.subscribe('items', { limit: 2 }, (message) => messages.push(message));
  engine.subscribe('summary', {}, ({ meta }) => (summary = meta as Summary));
  const titles = (message: ViewMessage) => (message.changed as ItemRow[]).map(({ title }) => title);
  expect([titles(messages[0]!), messages[0]!.meta]).toEqual([['Three', 'Two'], { total: 3 }]);

  await engine.call('items.hold', { item: `${repo}#3` });
  await until(() => summary.items.held === 1);
  expect(messages.slice(1).map(titles)).toEqual([['One']]);

  await engine.call('repos.remove', { repo });
  expect(summary).toMatchObject({ repos: 0, items: { actionable: 0, held: 0 } });
  await engine.call('repos.add', { source });
  expect(summary).toMatchObject({ repos: 1, items: { actionable: 2, held: 1 } });
  expect(() => engine.subscribe('items', { limit: 1e6 }, () => {})).toThrow('limit');
});

test('the store refuses a change outside a transaction, and undoes one that throws', () => {
  const store = openStore(join(scratchFolder(), 'skep.db'), locateInstallation().migrations);
  onTestFinished(() => store.close());
  const pause = () => store.db.insert(flags).values({ name: 'paused', value: 'yes' }).run();
  expect(pause).toThrow('outside Store.write');
  expect(() => store.write(() => [pause(), pause()])).toThrow('UNIQUE');
  expect(store.db.select().from(flags).all()).toEqual([]);
});

test('a costly view skips readings in a flood of changes, and still gets the last', async () => {
  let [state, readings, seen] = [0, 0, 0];
  const { run } = withinShare(() => {
    const { user } = process.threadCpuUsage();
    while (process.threadCpuUsage().user - user < 20_000) pbkdf2Sync('a', 'b', 100, 32, 'sha256');
    readings++;
    seen = state;
  });
  for (state = 1; state < 1000; state++) run();
  expect(readings).toBeLessThan(state - 1);
  await until(() => seen === state);
});
