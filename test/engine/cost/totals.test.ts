import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import * as fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { loadPricer } from '../../../engine/backends/prices.ts';
import { GROUPINGS, RANGES } from '../../../engine/contract/cost.ts';
import { pulseOf } from '../../../engine/ledger/pulses.ts';
import { updateRun } from '../../../engine/ledger/run-records.ts';
import { subscribeToView } from '../../../engine/views/dispatch.ts';
import { removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';
import { DAY } from '../projects/ledger.ts';
import { openBooks } from './books.ts';

const HOUR = DAY / 24;
afterAll(removeTemporaryFolders);
afterEach(() => void vi.unstubAllEnvs());

test.each(['UTC', 'Asia/Kolkata', 'America/New_York'])(
  'in %s, every table and chart of a range adds up to the requests in it',
  async (zone) => {
    vi.stubEnv('TZ', zone);
    await using books = openBooks();
    const { ledger, clock, call } = books;
    const count = fc.integer({ min: 1, max: 9000 });
    const request = fc.record({
      // Runs are long, so that many straddle the start of a range.
      after: fc.oneof(fc.nat(3 * HOUR), fc.nat(12 * DAY)),
      startsRun: fc.nat(3).map((roll) => roll === 0),
      repo: fc.constantFrom('acme/api', 'acme/web'),
      role: fc.constantFrom('scanner', 'quality'),
      tokens: fc.record({ input: count, output: count, cacheRead: count, cacheWrite: count }),
      model: fc.constantFrom('big', 'small'),
      cost: fc.option(fc.nat(40).map((quarters) => quarters / 4)),
    });
    const requests = await fc.sample(request, { seed: 5, numRuns: 200 });
    const made = [];
    let current;
    ledger.store.write(() => {
      for (const { after, startsRun, repo, role, tokens, model, cost } of requests) {
        clock.now += after;
        if (startsRun || !current) {
          const issue = books.save(1 + (made.length % 7), {}, { repo });
          current = { repo, id: books.run({ role }, issue, repo) };
        }
        books.use(current.id, { ...tokens, model, cost });
        updateRun(ledger, current.id, { endedAt: clock.now });
        made.push({ ...tokens, at: clock.now, repo: current.repo, cost });
      }
    });

    for (const range of RANGES)
      for (const repo of [undefined, 'acme/web']) {
        const { from, total } = await call('cost.summary', { range, repo });
        const within = made.filter((one) => one.at >= from && (!repo || one.repo === repo));
        const tokensOf = (one) => one.input + one.output + one.cacheRead + one.cacheWrite;
        const expected = {
          requests: within.length,
          tokens: sumBy(within, tokensOf),
          unpricedTokens: sumBy(within, (one) => (one.cost === null ? tokensOf(one) : 0)),
        };
        for (const field of ['input', 'output', 'cacheRead', 'cacheWrite', 'cost'])
          expected[field] = sumBy(within, (one) => one[field] ?? 0);
        expect(total, range).toEqual(expected);
        for (const by of GROUPINGS) {
          const { rows } = await call('cost.breakdown', { range, repo, by, limit: 500 });
          const sums = Object.keys(expected).map((field) => [field, sumBy(rows, ({ use }) => use[field])]);
          expect(Object.fromEntries(sums), `${range} by ${by}`).toEqual(expected);
          const costs = rows.map(({ use }) => use.cost);
          expect(costs).toEqual(costs.toSorted((a, b) => b - a));
        }
      }
  },
);

test('rates and quotients, with unpriced and unreported use kept apart from free', async () => {
  await using books = openBooks();
  const { call, clock, run, use, pull, save } = books;
  expect((await call('cost.summary', { range: 'all' })).allTime).toMatchObject({
    since: null,
    perMergedPull: null,
  });

  const issue = save(1, { state: 'closed' });
  const local = run({}, issue);
  use(local, { model: 'local', cost: null });
  pull(local, 'merged');
  await new Promise(setImmediate);
  expect((await call('cost.summary')).allTime).toMatchObject({ mergedPulls: 1, perMergedPull: null });

  const paid = run({}, save(2));
  use(paid, { cost: 40, key: 'once' });
  use(paid, { cost: 40, key: 'once' });
  pull(paid, 'merged');
  const silent = run({ backend: 'mine' }, issue);
  run({ turns: 0 });
  clock.now += 4 * HOUR;
  await new Promise(setImmediate);

  expect(await call('cost.summary')).toMatchObject({
    total: { cost: 40, tokens: 220, unpricedTokens: 110 },
    perHour: { cost: 10, tokens: 55 },
    lastHour: { tokens: 0 },
    unknownRuns: 1,
    allTime: { mergedPulls: 2, closedIssues: 1, perMergedPull: 20, perClosedIssue: 40 },
  });
  expect((await call('cost.breakdown', { by: 'run' })).rows).toMatchObject([
    { id: paid, use: { cost: 40 } },
    { id: local, use: { cost: 0, unpricedTokens: 110 } },
    { id: silent, use: null },
  ]);
  expect(await call('cost.breakdown', { by: 'issue', offset: 1 })).toMatchObject({
    total: 2,
    rows: [{ id: 'acme/api#1', unknownRuns: 1 }],
  });
  expect(await call('cost.breakdown', { by: 'issue', offset: 9 })).toEqual({ total: 2, rows: [] });
  await expect(call('cost.summary', { repo: 'no/such' })).rejects.toThrow('not one of');
});

test("a run's model is the one that wrote most of its output", async () => {
  await using books = openBooks();
  const id = books.run();
  const after = (model, output) => (books.use(id, { model, output }), pulseOf(books.ledger, id).model);
  expect([after('small', 5), after('big', 50), after('small', 40), after('small', 40)]).toEqual([
    'small',
    'big',
    'big',
    'small',
  ]);
});

test('an own price outranks the list from then on, and leaves the past as it was', async () => {
  await using books = openBooks();
  const { call, ledger, clock } = books;
  const pricer = await loadPricer(() => ledger.settings.current.prices);
  const tokens = { input: 1e6, output: 2e6, cacheRead: 3e6, cacheWrite: 4e6 };
  const price = (model) => pricer(model, tokens, clock.now);
  expect(price('home-grown:8b')).toBeNull();
  expect(price('constructor')).toBeNull();
  const listed = price('claude-sonnet-4-5');
  expect(listed).toBeGreaterThan(0);
  books.use(books.run(), { model: 'home-grown:8b', cost: null });

  await call('cost.setPrice', { model: 'home-grown:8b', price: { input: 0, output: 0 } });
  await call('cost.setPrice', {
    model: 'Claude-Sonnet-4.5',
    price: { input: 1, output: 10, cache_read: 0.5 },
  });
  expect([price('ollama/home-grown:8b'), price('home-grown:70b')]).toEqual([0, null]);
  expect(price('anthropic/claude-sonnet-4-5')).toBe(1 + 20 + 1.5 + 4);
  expect((await call('cost.summary')).total.unpricedTokens).toBe(110);

  await expect(call('cost.setPrice', { model: 'x', price: { input: -1, output: 1 } })).rejects.toThrow(
    'negative',
  );
  await call('cost.setPrice', { model: 'Claude-Sonnet-4.5', price: null });
  expect(price('claude-sonnet-4-5')).toBe(listed);
  expect(await call('cost.prices')).toEqual({
    overrides: { 'home-grown:8b': { input: 0, output: 0 } },
    unpriced: ['home-grown:8b'],
  });
});

test('the export has each request once, keeps formulas as text, and replaces no file', async () => {
  await using books = openBooks();
  const { call, ledger, run, use } = books;
  const path = join(temporaryFolder(), 'usage.csv');
  const odd = run({ title: '=SUM(A1), "quoted"' }, books.save(7));
  use(odd, { model: '@local', cost: null });
  const [plain, other] = [run(), run({}, null, 'acme/web')];
  ledger.store.write(() => Array.from({ length: 1200 }, (_, index) => use(index < 600 ? other : plain)));

  expect(await call('cost.export', { path, repo: 'acme/api' })).toEqual({ rows: 601 });
  const text = readFileSync(path, 'utf8');
  const lines = text.trimEnd().split('\r\n');
  expect(lines).toHaveLength(602);
  expect(lines[1]).toBe(
    `2030-01-01T00:00:00.000Z,acme/api,7,${odd},"'=SUM(A1), ""quoted""",scanner,claude,'@local,100,10,0,0,`,
  );
  expect(lines[2]).toMatch(/,big,100,10,0,0,1$/);

  await expect(call('cost.export', { path })).rejects.toThrow('Name a new file');
  await expect(call('cost.export', { path: 'usage.csv' })).rejects.toThrow('full path');
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('a live view takes a burst of requests in a few updates, and ends on the last', async () => {
  await using books = openBooks();
  const id = books.run();
  const seen = [];
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const stop = subscribeToView(books.ledger, books.views, { name: 'cost', params: {} }, (message) =>
    seen.push(message),
  );
  for (let request = 0; request < 20; request++) {
    books.use(id);
    await new Promise(setImmediate);
  }
  vi.runOnlyPendingTimers();
  stop();
  vi.useRealTimers();
  expect(seen.map(({ meta }) => meta.total.requests)).toEqual([0, 1, 20]);
});
