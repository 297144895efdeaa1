import * as fc from 'fast-check';
import { mapValues } from 'es-toolkit';
import { expect, test } from 'vitest';
import { LEVELS, MODES, rightOf, ROLE_DATA } from '../../../engine/contract/levels.ts';
import { settingsSchema } from '../../../engine/contract/settings.ts';
import { periodOf } from '../../../engine/policy/budget.ts';
import {
  lanesAt,
  nextMode,
  queueCadence,
  surveyCadence,
  thresholdsOf,
  type ModeState,
} from '../../../engine/policy/cadence.ts';
import { laneOf, priorityOf } from '../../../engine/policy/lanes.ts';
import { pathsNamedIn, sharedPath } from '../../../engine/policy/leases.ts';
import { RIGHTS } from './simulation-oracle.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const parse = (config: object) => settingsSchema.parse({ level: 5, ...config });

test('each role has the rights of the level packs', () => {
  const table = mapValues(ROLE_DATA, (_data, role) =>
    LEVELS.map((level) => rightOf(role, level)?.[0]!.toUpperCase() ?? '-').join(''),
  );
  expect(table).toEqual(RIGHTS);
  expect(rightOf('constructor', 6)).toBeNull();
});

test('thresholds scale with the repositories, unless they are set', () => {
  const repos = [1, 2, 3, 4, 5].map((number) => ({ name: `acme/r${number}` }));
  const surge = (governor: object) => thresholdsOf(parse({ repos, governor })).surge;
  expect(
    [{}, { scaling: 'sqrt' }, { scaling: 'none' }, { thresholds: { quiet: 1, busy: 2, surge: 3 } }].map(
      surge,
    ),
  ).toEqual([50, 30, 10, 3]);
  expect(() => surge({ thresholds: { quiet: 3, busy: 2, surge: 9 } })).toThrow(/quiet below busy/);
});

test('a mode begins above its threshold, and ends well below it after ten minutes', () => {
  const settings = parse({});
  expect(
    [2, 3, 5, 6, 10, 11].map((count) => nextMode(settings, { mode: 'idle', since: 0 }, count, 0).mode),
  ).toEqual(['idle', 'quiet', 'quiet', 'busy', 'busy', 'surge']);
  const surge = { mode: 'surge', since: 0 } as const;
  expect(nextMode(settings, surge, 9, DAY).mode).toBe('surge');
  expect(nextMode(settings, surge, 0, MINUTE)).toMatchObject({ mode: 'surge', changesAt: 10 * MINUTE });
  expect(nextMode(settings, surge, 8, 10 * MINUTE).mode).toBe('busy');
});

test('a count that wavers across a threshold never brings the mode back down', async () => {
  const settings = parse({});
  await fc.assert(
    fc.property(fc.constantFrom(2, 5, 10), fc.array(fc.nat(1)), (threshold, steps) => {
      let state: ModeState = { mode: 'idle', since: 0 };
      const ranks = steps.map((step, at) =>
        MODES.indexOf((state = nextMode(settings, state, threshold + step, at * HOUR)).mode),
      );
      expect(ranks).toEqual(ranks.toSorted());
    }),
    { seed: 1 },
  );
});

test('cadences are read for all modes or for one', () => {
  const read = (cadence: unknown) =>
    MODES.map((mode) => queueCadence(parse({ agents: { scanner: { cadence } } }), 'scanner', mode));
  expect(['15m', '24h', '1d', 'continuous', 'off'].map((text) => read(text)[3])).toEqual([
    15 * MINUTE,
    DAY,
    DAY,
    0,
    null,
  ]);
  expect(read({ idle: '1h', surge: 'off' })).toEqual([HOUR, 0, 0, null]);
  for (const bad of [15, '15', '0m', '-1h', 'soon', '5 parsecs', '91d', false, { calm: '1h' }])
    expect(() => read(bad), JSON.stringify(bad)).toThrow();
});

test('by default no survey is more frequent in a deeper queue', () => {
  const settings = parse({});
  for (const role of Object.keys(ROLE_DATA))
    for (const level of LEVELS) {
      const gaps = MODES.map((mode) => surveyCadence(settings, role, level, mode) ?? Number.MAX_VALUE);
      expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
    }
  expect(MODES.map((mode) => surveyCadence(settings, 'scanner', 5, mode))).toEqual([
    4 * HOUR,
    4 * HOUR,
    8 * HOUR,
    null,
  ]);
});

test('amounts are read as people write them, and a slip lifts no limit', () => {
  const read = (tokens: unknown) => parse({ budget: { tokens } }).budget.tokens;
  expect([50, '$50', '1.5k', '20M', '2 b', '1,000,000', '1_000', 'off'].map(read)).toEqual([
    50,
    50,
    1500,
    2e7,
    2e9,
    1e6,
    1000,
    null,
  ]);
  for (const bad of [0, -5, '', null, false, 'none', '1,5', '20MB', Infinity, NaN])
    expect(() => read(bad), String(bad)).toThrow(/amount above 0/);
});

test('an issue goes to the lane of its label, then of its title, then to scanner from level 5', () => {
  const lane = (level: number, title: string, labels: string[] = [], config = {}) =>
    laneOf({ title, labels }, lanesAt(parse(config), level));
  expect(LEVELS.map((level) => lane(level, 'It crashes'))).toEqual([
    null,
    null,
    null,
    null,
    'scanner',
    'scanner',
  ]);
  expect(LEVELS.map((level) => lane(level, 'A flaky test'))).toEqual([
    null,
    null,
    'quality',
    'quality',
    'quality',
    'quality',
  ]);
  expect(lane(5, 'A flaky test', ['area/Docs'])).toBe('guide');
  expect(lane(5, 'XSS in a test')).toBe('sec-check');
  expect(lane(5, 'The latest contest')).toBe('scanner');
  expect(lane(5, 'A flaky test', [], { agents: { quality: { cadence: 'off' } } })).toBe('scanner');
});

test('priority labels are known in their usual spellings, and others state none', () => {
  const priority = (...labels: string[]) => priorityOf({ labels, pinned: false });
  expect(
    ['P0', 'priority/critical-urgent', 'High Priority', 'p1-soon', 'priority: low', 'trivial'].map((label) =>
      priority(label),
    ),
  ).toEqual([0, 0, 1, 1, 3, 4]);
  expect(priority('low-hanging-fruit', 'high-contrast', 'priority', '')).toBe(2);
  expect(priority('P3', 'urgent')).toBe(0);
});

test('leases cover the files and folders that an issue names', () => {
  const text =
    'Node.js fails in `./src/a.ts:12`, README.md. See lib/util/ and https://example.com/b.js, e.g. v1.2 or /etc/x.json';
  expect(pathsNamedIn(text)).toEqual(['src/a.ts', 'README.md', 'lib/util/']);
  expect(
    ['a.ts', 'lib/util/x.ts', 'ba.ts', 'lib/utils.ts'].map((path) =>
      Boolean(sharedPath([path], pathsNamedIn(text))),
    ),
  ).toEqual([true, true, false, false]);
});

test('periods tile the calendar, and weeks begin on Monday', async () => {
  await fc.assert(
    fc.property(fc.constantFrom('day', 'week', 'month'), fc.integer({ min: 0, max: 4e12 }), (period, now) => {
      const { start, end } = periodOf(period, now);
      expect(start <= now && now < end && start % DAY === 0).toBe(true);
      expect(periodOf(period, end).start).toBe(end);
      if (period === 'week') expect([new Date(start).getUTCDay(), end - start]).toEqual([1, 7 * DAY]);
      if (period === 'month') expect(new Date(start).getUTCDate()).toBe(1);
    }),
    { seed: 1 },
  );
});
