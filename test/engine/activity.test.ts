import { eq } from 'drizzle-orm';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { withTrainsTogether } from '../../engine/activity/order.ts';
import { activityViews } from '../../engine/activity/subject.ts';
import { ACTIVITY_FACETS, SORTS } from '../../engine/contract/activity-filter.ts';
import { activityViews as contract } from '../../engine/contract/activity.ts';
import { record } from '../../engine/ledger/audit.ts';
import { countByBand } from '../../engine/ledger/counts.ts';
import { submit } from '../../engine/ledger/intents.ts';
import { mark } from '../../engine/ledger/marks.ts';
import { updateItem } from '../../engine/remotes/item-records.ts';
import { pulses } from '../../engine/store/tables/conversation.ts';
import { heads } from '../../engine/store/tables/merging.ts';
import { runs } from '../../engine/store/tables/runs.ts';
import { removeTemporaryFolders } from '../support/git.ts';
import { DAY, openLedger, PULL } from './projects/ledger.ts';

afterAll(removeTemporaryFolders);

const PASSED = [{ name: 'ci', state: 'passed' as const, url: null }];
const FAILED = [{ name: 'ci', state: 'failed' as const, url: null }];

function openActivity() {
  const world = openLedger();
  const { ledger } = world;
  const trains: any[] = [];
  const views = activityViews(ledger, { tables: [], read: () => ({ rows: trains, meta: null }) });
  const read = (params: object = {}) => views.activity.read(contract.activity.params.parse(params));
  const rows = (params?: object) => read(params).rows.filter((line) => 'ref' in line);
  return {
    ...world,
    views,
    trains,
    read,
    row: (number: number) => rows().find((row) => row.number === number)!,
    listed: (params?: object) => rows(params).map(({ number }) => number),
    /** A pull request that the sentinel has read, and found nothing in. */
    saveRead(number: number) {
      const pull = world.save(number, { pull: PULL });
      const readWith = ledger.facts.factsOf(pull.id).work.sentinelKey;
      const head = {
        itemId: pull.id,
        sha: PULL.headSha,
        origin: PULL.headSha,
        baseRef: PULL.baseRef,
        readWith,
      };
      const found = { at: world.clock.now, alerts: [], isBump: false, lines: 1, paths: [] };
      ledger.store.write(() =>
        ledger.db
          .insert(heads)
          .values({ ...head, ...found })
          .run(),
      );
      return pull;
    },
    startRun(issue: { id: number; repoId: number }, state: 'working' | 'done') {
      const id = `run${issue.id}`;
      const run = { id, itemId: issue.id, repoId: issue.repoId, state, createdAt: world.clock.now };
      const texts = { backend: 'mine', title: 'Work', why: 'At work.', branch: id, sessionId: id };
      const row = { ...run, ...texts, role: 'scanner', authority: 'owner', step: 'agent' } as const;
      ledger.store.write(() => ledger.db.insert(runs).values(row).run());
      return id;
    },
  };
}

test("an issue shares a row with a person's pull request, and gets its own back when that closes", async () => {
  await using world = openActivity();
  world.save(1, { title: 'Crash on start', labels: ['bug'] });
  world.save(2, { title: 'Slow start' });
  const pull = { title: 'Load lazily', pull: PULL, body: 'Fixes #1, fixes #2', author: 'bob' };
  world.save(3, pull);
  world.save(4, { title: 'Other' });

  expect(world.listed().sort()).toEqual([3, 4]);
  expect(countByBand(world.ledger)).toMatchObject({ waiting: 1, actionable: 1 });
  expect(world.row(3)).toMatchObject({
    closes: [{ ref: 'acme/api#1', title: 'Crash on start' }, { ref: 'acme/api#2' }],
    claimant: { kind: 'person', name: 'bob' },
  });
  for (const filter of [{ text: 'crash lazily' }, { text: '#2' }, { label: ['BUG'] }, { kind: ['pr'] }])
    expect(world.listed({ filter }), JSON.stringify(filter)).toEqual([3]);
  expect(world.listed({ filter: { text: '-crash' } })).toEqual([4]);

  world.save(3, { ...pull, state: 'closed' });
  expect(world.listed()).toEqual([4, 2, 1]);
});

test("Skep's pull request is found on its issue's row, and its merge is counted", async () => {
  await using world = openActivity();
  const { ledger, clock } = world;
  const issue = world.save(1);
  const pull = world.save(2, { title: 'The cure', pull: PULL });
  updateItem(ledger, pull.id, { runId: world.startRun(issue, 'done') });
  record(ledger, { actor: 'skep', action: 'sentinel.alert', itemId: pull.id, text: 'Seen.' });
  mark(ledger, pull.id, { levelHold: true });
  const write = { kind: 'add-label', label: 'hold' } as const;
  submit(ledger, {
    write,
    actor: 'skep',
    authority: 'owner',
    repoId: pull.repoId,
    itemId: pull.id,
    runId: null,
  });

  expect(world.listed({ filter: { text: 'cure' } })).toEqual([1]);
  expect(world.row(1)).toMatchObject({
    hold: { by: 'level', at: clock.now },
    latest: { text: expect.stringContaining('add the label "hold"') },
    acted: null,
  });

  clock.now += DAY;
  updateItem(ledger, pull.id, { state: 'merged' });
  expect(world.views.merges.read({ dayStart: clock.now })).toMatchObject({
    rows: [{ ref: 'acme/api#2', at: clock.now }],
    meta: { total: 1, today: 1 },
  });
  expect(world.views.merges.read({ dayStart: clock.now + 1 }).meta).toEqual({ total: 1, today: 0 });
});

test('a hold keeps who set it and when', async () => {
  await using world = openActivity();
  const { id, repoId } = world.save(1);
  const at = world.clock.now;
  const write = { kind: 'add-label', label: 'hold' } as const;
  submit(world.ledger, { write, actor: 'owner', authority: 'owner', repoId, itemId: id, runId: null });
  world.save(2, { labels: ['do-not-merge'] });

  world.clock.now += DAY;
  world.save(1, { labels: ['hold'] });
  world.save(2, { labels: ['do-not-merge', 'bug'] });
  expect([world.row(1).hold, world.row(2).hold]).toEqual([
    { by: 'owner', at },
    { by: 'forge', at },
  ]);
  world.save(2);
  expect(world.row(2).hold).toBeNull();
});

test('a pull request that falls back is marked until it is as far again', async () => {
  await using world = openActivity();
  const { id } = world.saveRead(1);
  const after = (checks: typeof PASSED | typeof FAILED | null) => {
    updateItem(world.ledger, id, { checks });
    return [world.row(1).stage, world.row(1).setBackFrom];
  };
  expect([PASSED, null, PASSED, FAILED, null, PASSED].map(after)).toEqual([
    ['ready', null],
    ['checking', null],
    ['ready', null],
    ['checks-failed', 'ready'],
    ['checking', 'ready'],
    ['ready', null],
  ]);
});

test('work stalls with time or with its agent, and the backlog never does', async () => {
  await using world = openActivity();
  const { db, store } = world.ledger;
  world.save(1);
  world.save(2, { pull: PULL });
  const runId = world.startRun(world.save(3), 'working');
  const stalled = () => world.listed({ filter: { mark: ['stalled'] } });
  expect(world.row(3).claimant).toEqual({ kind: 'agent', name: 'scanner' });
  expect(stalled()).toEqual([]);

  world.clock.now += 2 * DAY;
  expect(stalled()).toEqual([2]);
  expect(world.listed({ filter: { age: ['day'] } })).toHaveLength(3);
  expect(world.listed({ filter: { age: ['week'] } })).toEqual([]);

  store.write(() => db.insert(pulses).values({ runId, stalled: true }).run());
  record(world.ledger, { actor: 'skep', action: 'run.stalled', runId, text: 'Silent.' });
  expect(stalled()).toEqual([3, 2]);
  expect([world.row(3).stalled, world.row(1).stalled, world.read().meta.attention]).toEqual([true, false, 2]);
});

test('an item is stuck when it asks the same after the owner has acted', async () => {
  await using world = openActivity();
  const { ledger, clock } = world;
  const issue = world.save(1);
  const id = world.startRun(issue, 'working');
  const move = (state: 'queued' | 'failed', why: string) => {
    clock.now += 1000;
    ledger.store.write(() =>
      ledger.db
        .update(runs)
        .set({ state, why, endedAt: state === 'failed' ? clock.now : null })
        .where(eq(runs.id, id))
        .run(),
    );
    return world.row(1).stuck;
  };
  const retry = () => {
    clock.now += 1000;
    record(ledger, { actor: 'owner', action: 'run.retried', itemId: issue.id, text: 'Retried.' });
    return move('queued', 'Waits.');
  };

  expect([retry(), move('failed', 'No compiler.'), retry(), move('failed', 'No compiler.')]).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(world.listed({ filter: { mark: ['stuck'] } })).toEqual([1]);
  expect([retry(), move('failed', 'No disk.')]).toEqual([false, false]);
  expect(world.row(1).acted).toMatchObject({ text: 'Retried.' });
});

test('sorts, groups and trains order the list', async () => {
  await using world = openActivity();
  const ready = (number: number) => updateItem(world.ledger, world.saveRead(number).id, { checks: PASSED });
  for (const step of [
    () => world.save(9, {}, { repo: 'acme/web' }),
    () => ready(2),
    () => world.save(3, { labels: ['hold'] }),
    () => world.save(4, { pull: PULL }),
    () => world.save(1),
  ]) {
    world.clock.now += 1000;
    step();
  }
  expect(Object.fromEntries(SORTS.map((sort) => [sort, world.listed({ sort })]))).toEqual({
    'needs-you': [2, 1, 9, 4, 3],
    furthest: [2, 4, 9, 1, 3],
    waiting: [9, 2, 3, 4, 1],
    newest: [1, 4, 3, 2, 9],
    number: [1, 2, 3, 4, 9],
  });
  expect(world.listed({ reversed: true })).toEqual([2, 9, 1, 4, 3]);
  expect(world.read({ grouped: true, folded: ['acme/api'] })).toMatchObject({
    rows: [
      { repo: 'acme/api', size: 4, attention: 1, phases: [1, 1, 0, 0, 1, 1], folded: true },
      { repo: 'acme/web', size: 1, folded: false },
      { number: 9 },
    ],
    meta: { total: 3, matching: 5 },
  });

  const cars = [4, 2].map((number) => ({ item: `acme/api#${number}`, estimateAt: number, why: 'Testing.' }));
  world.trains.push({ base: 'main', cars });
  expect(world.listed()).toEqual([4, 2, 1, 9, 3]);
  expect(world.row(2).train).toMatchObject({ place: 2, size: 2, estimateAt: 2 });
});

test('coupling a train loses no row and moves no other', async () => {
  const ids = fc.uniqueArray(fc.nat(12));
  await fc.assert(
    fc.property(ids, ids, (list, cars) => {
      const coupled = withTrainsTogether(list, [cars]);
      const others = (all: number[]) => all.filter((id) => !cars.includes(id));
      const present = cars.filter((id) => list.includes(id));
      expect(others(coupled)).toEqual(others(list));
      expect(coupled.slice(coupled.indexOf(present[0]!)).slice(0, present.length)).toEqual(present);
      expect(coupled).toHaveLength(list.length);
    }),
    { seed: 7 },
  );
});

test('every open item is on a row, and every count is what its filter shows', async () => {
  const item = fc.record({
    closes: fc.option(fc.integer({ min: 1, max: 8 })),
    isPull: fc.boolean(),
    byBot: fc.boolean(),
    trusted: fc.boolean(),
    labels: fc.subarray(['bug', 'Bug', 'hold', 'exempt']),
    state: fc.constantFrom('open' as const, 'open' as const, 'closed' as const),
  });
  await using world = openActivity();
  const kinds: boolean[] = [];
  await fc.assert(
    fc.property(fc.array(item, { minLength: 8, maxLength: 8 }), (all) => {
      all.forEach(({ closes, isPull, trusted, ...fields }, index) => {
        kinds[index] ??= index % 2 ? isPull : index > 4;
        const pull = kinds[index] ? PULL : null;
        world.save(index + 1, { ...fields, pull, body: closes ? `Fixes #${closes}` : '' }, { trusted });
      });
      const total = Object.values(countByBand(world.ledger)).reduce((sum, count) => sum + count);
      expect(world.listed()).toHaveLength(total);
      expect(all.map((_, index) => world.listed({ filter: { text: `#${index + 1}` } }).length > 0)).toEqual(
        all.map(({ state }) => state === 'open'),
      );
      for (const facet of ACTIVITY_FACETS) {
        for (const { id, count } of world.views.activityFacet.read({ filter: {}, facet }).rows)
          expect(world.listed({ filter: { [facet]: [id] } }), `${facet} ${id}`).toHaveLength(count);
      }
    }),
    { seed: 7, numRuns: 12 },
  );
});
