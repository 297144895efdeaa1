import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { facetCounts } from '../../../engine/projects/counts.ts';
import { dependencyOrder } from '../../../engine/projects/dependency-order.ts';
import { filterCalls, savedFilterRows } from '../../../engine/projects/saved-filters.ts';
import { tiesOf } from '../../../engine/projects/ties.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { openLedger, PULL } from './ledger.ts';

afterAll(removeTemporaryFolders);

test('words, phrases and exclusions match title, number and labels as plain text', async () => {
  await using world = openLedger();
  world.save(1, { title: 'Rate limit hit', labels: ['bug'] });
  world.save(2, { title: 'Limit the rate to 100%', labels: ['bug', 'say "hi"'] });
  world.save(3, { title: 'ÉCHEC in snake_case [a*b]? ΟΔΟΣ', labels: ['Größe'] });
  world.save(12, { title: "It's a re-run \\ again" });
  const expected = {
    'rate limit': [1, 2],
    '"rate limit"': [1],
    '"rate lim': [1],
    'rate -"rate limit"': [2],
    '-BUG': [3, 12],
    '- ""': [1, 2, 3, 12],
    '%': [2],
    _: [3],
    '*': [3],
    '[a*b]?': [3],
    ',': [],
    '\\': [12],
    "it's re-run": [12],
    'échec GRÖ οδος': [3],
    'e\u0301chec\0': [3],
    'hi"': [2],
    '#1': [1],
    '12': [12],
  };
  for (const [text, numbers] of Object.entries(expected))
    expect(world.numbers({ text }), text).toEqual(numbers);
});

test('facets narrow together, and each counts within the others', async () => {
  await using world = openLedger();
  world.save(1, { labels: ['bug', 'ui'] });
  world.save(2, { labels: ['Bug'], assignees: ['bob'] }, { repo: 'acme/web' });
  world.save(3, { labels: ['ui', 'debug'] });
  world.save(4, { pull: PULL, body: 'Fixes #3', byBot: true });
  world.save(5, { labels: ['bug'], state: 'closed' });

  expect(world.numbers({ label: ['bug'] })).toEqual([1, 2]);
  expect(world.numbers({ label: ['bug', 'ui'] })).toEqual([1, 2, 3]);
  expect(world.numbers({ label: ['bug', 'ui'], allLabels: true })).toEqual([1]);
  expect(world.numbers({ label: ['bug'], repo: ['ACME/web'] })).toEqual([2]);
  expect(world.numbers({ author: ['bot'] })).toEqual([4]);
  expect(
    (['unclaimed', 'claimed', 'covered'] as const).map((claim) => world.numbers({ claim: [claim] })),
  ).toEqual([[1], [2, 4], [3]]);
  const counts = (...args: Parameters<typeof facetCounts> extends [unknown, ...infer Rest] ? Rest : never) =>
    Object.fromEntries(facetCounts(world.ledger, ...args).map(({ id, count }) => [id.toLowerCase(), count]));
  expect(counts({ label: ['ui'] }, 'label')).toEqual({ bug: 2, ui: 2, debug: 1 });
  expect(counts({ label: ['ui'], allLabels: true }, 'label')).toEqual({ bug: 1, ui: 2, debug: 1 });
  expect(counts({ label: ['bug'], repo: ['acme/web'] }, 'repo')).toEqual({ 'acme/api': 1, 'acme/web': 1 });
  expect(counts({}, 'signal')).toMatchObject({ covered: 1, held: 0 });
});

test('a saved filter has a name of its own, and is counted while pinned', async () => {
  await using world = openLedger();
  const calls = filterCalls(world.ledger);
  world.save(1, { labels: ['bug'] });
  const { id } = await calls['filters.save']({ name: 'Bugs', filter: { label: ['bug'] }, pinned: false });
  expect(() => calls['filters.save']({ name: 'bugs', filter: {}, pinned: false })).toThrow('already');
  await calls['filters.update']({ id, pinned: true });
  expect(savedFilterRows(world.ledger)).toEqual([
    { id, name: 'Bugs', pinned: true, filter: { label: ['bug'] }, count: 1 },
  ]);
  await calls['filters.delete']({ id });
  expect(() => calls['filters.update']({ id, name: 'Gone' })).toThrow('deleted');
});

test('an epic holds its children in dependency order, and comes along with one that matches', async () => {
  await using world = openLedger();
  world.save(1, { title: 'Last', body: 'Depends on #2' });
  world.save(2, { title: 'First' });
  const epic = world.save(3, { title: 'Epic: all', body: '- #1\n- #2\n- #99' });
  const drawn = (...args: Parameters<typeof world.list>) =>
    world
      .list(...args)
      .items.map(({ item, nested, matches }) => `${nested ? '  ' : ''}${item.number}${matches ? '' : '?'}`);

  expect(drawn({})).toEqual(['3']);
  expect(drawn({}, { [epic.id]: true })).toEqual(['3', '  2', '  1']);
  expect(drawn({ text: 'last' })).toEqual(['3?', '  1']);
  expect(drawn({ text: 'epic' }, { [epic.id]: true })).toEqual(['3', '  2?', '  1?']);
  expect(tiesOf(world.ledger, 'acme/api#3').children.map(({ title }) => title)).toEqual([
    'First',
    'Last',
    null,
  ]);

  world.save(2, { title: 'First', body: 'Depends on #1' });
  expect(drawn({}, { [epic.id]: true })).toEqual(['3', '  1', '  2']);
  expect(world.list({}).items[0]!.epic).toMatchObject({ cycle: true });

  world.save(3, { title: 'Epic: all', body: '- #1\n- #2', state: 'closed' });
  expect(world.list({ text: 'last' }).items).toMatchObject([{ nested: false, partOf: ['acme/api#3'] }]);
});

test('dependency order puts each child after what it waits for, unless there is a cycle', async () => {
  const child = fc.nat(7);
  await fc.assert(
    fc.property(
      fc.uniqueArray(child),
      fc.array(fc.tuple(child, child), { maxLength: 12 }),
      (declared, pairs) => {
        const waitsFor = (one: number) => pairs.filter(([from]) => from === one).map(([, to]) => to);
        const siblingsOf = (one: number) => waitsFor(one).filter((other) => declared.includes(other));
        const reachesItself = (start: number) => {
          const reached = new Set(siblingsOf(start));
          for (const one of reached) siblingsOf(one).forEach((next) => reached.add(next));
          return reached.has(start);
        };
        const satisfies = (list: number[]) =>
          list.every((one, at) => siblingsOf(one).every((other) => list.indexOf(other) < at));

        const { order, cycle } = dependencyOrder(declared, waitsFor);
        expect(order.toSorted()).toEqual(declared.toSorted());
        expect(cycle).toBe(declared.some(reachesItself));
        expect(satisfies(order)).toBe(!cycle);
        if (cycle || satisfies(declared)) expect(order).toEqual(declared);
      },
    ),
    { seed: 3, numRuns: 300 },
  );
});
