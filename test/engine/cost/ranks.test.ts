import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { setSetting } from '../../../engine/config/settings-file.ts';
import { Governor } from '../../../engine/governor/governor.ts';
import { writeFlag } from '../../../engine/ledger/flags.ts';
import { favouriteModel } from '../../../engine/ledger/model-ranks.ts';
import { modelScore, normalModelName, wilsonLowerBound } from '../../../engine/policy/model-score.ts';
import { runs } from '../../../engine/store/tables/runs.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { DAY } from '../projects/ledger.ts';
import { openBooks } from './books.ts';

const LAPTOP = {
  onBattery: false,
  batteryPercent: null,
  online: true,
  load: 0,
  freeMemoryMb: null,
  freeDiskMb: null,
  wokeAt: null,
};

afterAll(removeTemporaryFolders);

test.each([
  [5, 5, 0, 0.57],
  [21, 22, 0, 0.78],
  [203, 313, 0, 0.6],
  [28, 40, 2, 0.54],
  [5, 5, 51, 0.28],
])(
  '%i of %i at first pass, with %i runs in a hundred failed, scores %f',
  (firstPass, merged, failed, score) => {
    const found = modelScore({ firstPass, merged, failed, noShip: 0, runs: failed && 100 });
    expect(Math.abs(found - score)).toBeLessThan(0.01);
  },
);

test('the bound stays below the rate, and rises with the sample', async () => {
  const holds = fc.property(fc.integer({ min: 1, max: 500 }), fc.nat(500), (good, bad) => {
    const bound = wilsonLowerBound(good, good + bad);
    return bound > 0 && bound < good / (good + bad) && bound < wilsonLowerBound(2 * good, 2 * (good + bad));
  });
  await fc.assert(holds, { seed: 1 });
});

test.each([
  ['openai-codex/gpt-6.1-sol', 'gpt-6.1-sol'],
  ['gpt-5.6-sol:high', 'gpt-5.6-sol'],
  ['claude-opus-5-5', 'claude-opus-5.5'],
  ['openrouter/anthropic/Claude-Opus-5-5[1m]', 'claude-opus-5.5'],
  ['claude-3-5-haiku-20241022', 'claude-3.5-haiku-20241022'],
  ['gpt-4o-2024-08-06', 'gpt-4o-2024-08-06'],
  ['llama-3-8b', 'llama-3-8b'],
])('%s is counted as %s', (id, name) => expect(normalModelName(id)).toBe(name));

test('a long record outranks a lucky one, and small or nameless samples get no rank', async () => {
  await using books = openBooks();
  const { history, call, clock } = books;
  history(6, 'retired', 'merged');
  clock.now += 31 * DAY;
  history(12, 'steady-5-5', 'merged');
  history(2, 'maker/steady-5.5:high', 'merged', { backend: 'opencode', reworks: 1 });
  history(1, 'steady-5-5', 'open');
  history(1, 'steady-5-5', 'closed');
  history(3, 'steady-5-5', null, { outcome: 'report' });
  history(3, 'steady-5-5', null, { state: 'stopped' });
  history(5, 'lucky', 'merged');
  history(4, 'lucky', null, { state: 'failed' });
  history(1, 'lucky', null);
  history(4, 'constructor', 'merged');
  history(9, null, 'merged');

  const rows = await call('cost.models');
  expect(rows).toMatchObject([
    {
      id: 'steady-5.5',
      rank: 1,
      merged: 14,
      open: 1,
      closed: 1,
      firstPass: 12,
      runs: 16,
      failed: 0,
      noShip: 0,
    },
    { id: 'lucky', rank: 2, runs: 10, failed: 4, noShip: 1, score: expect.closeTo(0.5655 * 0.6 * 0.9, 3) },
    { id: 'constructor', rank: null, merged: 4 },
    { id: '', rank: null, merged: 9 },
  ]);
  expect(rows[0].sources).toEqual([
    { backend: 'claude', model: 'steady-5-5', pulls: 14 },
    { backend: 'opencode', model: 'maker/steady-5.5:high', pulls: 2 },
  ]);
  expect(await call('cost.models', { window: 'all' })).toContainEqual(
    expect.objectContaining({ id: 'retired', rank: 1 }),
  );
  expect(await call('cost.models', { repo: 'acme/web' })).toEqual([]);
});

test('with routing on, unattended work goes to the best model that still has a backend', async () => {
  await using books = openBooks();
  const { ledger, history, call, clock } = books;
  const set = (path, value) => ledger.settings.edit((file) => setSetting(file, path, value));
  expect(favouriteModel(ledger)).toBeNull();
  history(9, 'gone', 'merged', { backend: 'removed' });
  history(7, 'best-2', 'merged', { backend: 'opencode' });
  history(5, 'usual', 'merged');
  clock.now += DAY;
  expect(favouriteModel(ledger)).toEqual({ backend: 'opencode', model: 'best-2' });
  set(['backends', 'opencode'], { kind: 'opencode', model: 'maker/best-2' });
  set(['level'], 5);
  books.markRead();
  writeFlag(ledger.store, 'derived-with', 'these rules');

  const governor = new Governor(ledger, {
    laptop: () => LAPTOP,
    labelOf: (backend) => backend,
    requireReady: async () => {},
    surveySkip: async () => null,
  });
  async function takenBy(number) {
    const { id } = books.save(number);
    governor.pass();
    await governor.looked();
    governor.pass();
    return ledger.db
      .select()
      .from(runs)
      .all()
      .find(({ itemId }) => itemId === id);
  }
  expect(await takenBy(1)).toMatchObject({ authority: 'level', backend: 'claude', model: null });
  await call('cost.route', { on: true });
  expect(await takenBy(2)).toMatchObject({ authority: 'level', backend: 'opencode', model: 'maker/best-2' });
});
