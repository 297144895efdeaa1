import { eq } from 'drizzle-orm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reviewViews as contract } from '../../../engine/contract/review.ts';
import { OPEN_BANDS } from '../../../engine/contract/stages.ts';
import type { Ledger } from '../../../engine/ledger/ledger.ts';
import { findItemByRef } from '../../../engine/ledger/lookup.ts';
import { pullDetail } from '../../../engine/review/evidence.ts';
import { byTurn } from '../../../engine/review/queue-order.ts';
import { reviewViews } from '../../../engine/review/review-views.ts';
import { agentReviews, findings } from '../../../engine/store/tables/findings.ts';
import { marks } from '../../../engine/store/tables/governor.ts';
import { items } from '../../../engine/store/tables/items.ts';
import { heads, opinions, trials } from '../../../engine/store/tables/merging.ts';
import { repos } from '../../../engine/store/tables/repos.ts';
import { runs, verifications } from '../../../engine/store/tables/runs.ts';
import { DAY, openLedger, PULL } from '../projects/ledger.ts';

const [FIRST, UPDATED, FOREIGN] = [PULL.headSha, 'b'.repeat(40), 'c'.repeat(40)];

function around(ledger: Ledger) {
  const { db, store } = ledger;
  const views = reviewViews(ledger);
  const idOf = (number: number) => findItemByRef(ledger, `acme/api#${number}`)!.id;
  const write = (query: { run(): unknown }) => store.write(() => query.run());
  return {
    db,
    views,
    idOf,
    write,
    queue: (params: object = {}) => views.reviewQueue.read(contract.reviewQueue.params.parse(params)),
    head(number: number, fields: Partial<typeof heads.$inferInsert> = {}) {
      const itemId = idOf(number);
      const { sha = FIRST } = fields;
      const readWith = ledger.facts.factsOf(itemId).work.sentinelKey;
      const found = { baseRef: 'main', alerts: [], isBump: false, lines: 200, paths: ['a.ts'] };
      write(
        db
          .insert(heads)
          .values({ itemId, sha, origin: sha, at: ledger.now(), readWith, ...found, ...fields }),
      );
    },
    run(id: string, fields: Partial<typeof runs.$inferInsert>) {
      const names = {
        id,
        branch: id,
        sessionId: id,
        title: id,
        role: 'scanner',
        backend: 'mine',
        why: 'Done.',
      };
      const ended = {
        state: 'done',
        step: 'finished',
        createdAt: ledger.now(),
        endedAt: ledger.now(),
      } as const;
      write(
        db
          .insert(runs)
          .values({ ...names, ...ended, repoId: 1, authority: 'owner', baseBranch: 'main', ...fields }),
      );
    },
  };
}

test('the queue puts what needs the owner first, then pins, priority, what it unblocks, size and age', async () => {
  await using world = openLedger();
  const { ledger, save, clock } = world;
  const { db, queue, head, idOf, write } = around(ledger);
  const pull = (number: number, fields = {}) => save(number, { pull: PULL, ...fields });
  save(20);
  save(21, { body: 'Depends on #20' });
  save(22, { body: 'Depends on #20', state: 'closed' });
  pull(1, { labels: ['hold', 'P0'] });
  pull(2);
  pull(3);
  pull(4, { createdAt: clock.now - 3 * DAY });
  pull(5);
  pull(6, { body: 'Fixes #20' });
  pull(7, { labels: ['priority/high'] });
  pull(8);
  pull(9, { labels: ['P0'] });
  for (const [number, lines] of [
    [2, 5000],
    [5, 10],
  ] as const)
    head(number, { lines });
  write(db.insert(marks).values({ itemId: idOf(8), pinned: true }));
  write(db.update(items).set({ checks: [] }));
  write(
    db
      .update(items)
      .set({ checks: [{ name: 'ci', state: 'pending', url: null }] })
      .where(eq(items.number, 9)),
  );

  const fresh = 'Opened in the last day';
  expect(queue().rows.map(({ number, reasons }) => [number, ...reasons])).toEqual([
    [8, 'Needs you', 'Pinned', fresh],
    [7, 'Needs you', 'High priority', fresh],
    [6, 'Needs you', 'Unblocks 1 issue', fresh],
    [5, 'Needs you', 'Small change', fresh],
    [4, 'Needs you', 'Open for 3 days'],
    [3, 'Needs you', fresh],
    [2, 'Needs you', 'Large change', fresh],
    [9, 'Urgent', fresh],
    [1, 'Urgent', fresh],
  ]);
  expect(queue({ offset: 3, limit: 2 })).toMatchObject({
    rows: [
      { number: 5, size: { files: 1, lines: 10 } },
      { number: 4, size: null },
    ],
    meta: { total: 9 },
  });
});

test('the order does not depend on the order in which pull requests were stored', () => {
  const ticket = fc.record({
    id: fc.nat(),
    band: fc.constantFrom(...OPEN_BANDS),
    priority: fc.integer({ min: -1, max: 4 }),
    unblocks: fc.nat(2),
    lines: fc.option(fc.nat(2000)),
    openedAt: fc.nat(2),
  });
  fc.assert(
    fc.property(fc.uniqueArray(ticket, { selector: ({ id }) => id }), (tickets) => {
      expect(tickets.toReversed().sort(byTurn)).toEqual(tickets.toSorted(byTurn));
    }),
    { seed: 6 },
  );
});

test('the board has each pull request once, and those that ended for a week', async () => {
  await using world = openLedger();
  const { ledger, save, clock } = world;
  const { queue, views, head } = around(ledger);
  save(1, { pull: PULL });
  save(2, { pull: { ...PULL, draft: true } });
  save(3, { pull: PULL, state: 'merged' });
  save(4, { pull: PULL, state: 'merged', updatedAt: clock.now - 8 * DAY });
  save(5, { pull: PULL, state: 'closed' });
  save(1, { pull: PULL }, { repo: 'acme/web' });
  head(1);
  const refs = (params: object) => queue(params).rows.map(({ ref }) => ref);

  expect(refs({ column: 'reviewing' })).toEqual(['acme/api#1', 'acme/web#1']);
  expect(refs({ column: 'unreviewed' })).toEqual(['acme/api#2']);
  expect(refs({ column: 'merged' })).toEqual(['acme/api#3']);
  expect(refs({ column: 'abandoned' })).toEqual(['acme/api#5']);
  expect(refs({ repo: 'acme/web' })).toEqual(['acme/web#1']);
  expect(refs({ repo: 'acme/gone' })).toEqual([]);
  expect(views.reviewCounts.read({}).meta).toMatchObject({
    open: 3,
    columns: { reviewing: 2, unreviewed: 1 },
  });
  clock.now += 8 * DAY;
  expect(refs({ column: 'merged' })).toEqual([]);
});

test("only a trusted bot's unopposed bumps of the default branch are approved together", async () => {
  await using world = openLedger({ sentinel: { bots: ['renovate'] } });
  const { ledger, save, clock } = world;
  const { db, queue, head, run, idOf, write } = around(ledger);
  write(db.update(repos).set({ defaultBranch: 'main' }));
  function bump(number: number, { author = 'renovate', pull = {}, found = {} } = {}) {
    save(number, { author, pull: { ...PULL, ...pull } });
    head(number, { isBump: true, ...found });
  }
  function review(number: number, verdict: 'approve' | 'changes' | 'human' | 'reject') {
    const runId = `review-${clock.now++}`;
    const given = { runId, at: clock.now, sha: FIRST, verdict, summary: '' };
    ledger.store.write(() => {
      run(runId, { itemId: idOf(number), outcome: 'review', headSha: FIRST, perspective: 'whole' });
      db.insert(agentReviews).values(given).run();
    });
  }
  const listed = () => queue({ bumps: true }).rows.map(({ number }) => number);

  bump(1);
  bump(2, { author: 'ann' });
  bump(3, { pull: { fromFork: true } });
  bump(4, { pull: { baseRef: 'release' }, found: { baseRef: 'release' } });
  bump(5, { found: { isBump: false } });
  bump(6, { found: { rejectedAt: clock.now } });
  bump(7, { found: { heldBack: { cause: 'fails', why: 'It fails on main.', onto: FOREIGN } } });
  expect(listed()).toEqual([1]);
  expect(queue().meta).toEqual({ total: 7, bumps: 1 });

  for (const verdict of ['changes', 'human', 'reject'] as const) {
    review(1, verdict);
    expect(listed(), verdict).toEqual([]);
    review(1, 'approve');
    expect(listed()).toEqual([1]);
  }
  const objection = { id: '1', author: 'ann', verdict: 'changes-requested', asks: true };
  write(db.insert(opinions).values({ itemId: idOf(1), reviews: [objection] }));
  expect(listed()).toEqual([]);
});

test('evidence belongs to one commit', async () => {
  await using world = openLedger();
  const { ledger, save, clock } = world;
  const { db, head, run, idOf, write, queue, views } = around(ledger);
  save(1);
  save(2, { pull: { ...PULL, headSha: UPDATED } });
  run('author', { itemId: idOf(1), pushedSha: FIRST, model: 'large', repairs: 2 });
  write(db.update(items).set({ runId: 'author' }).where(eq(items.number, 2)));
  const verified = { result: 'passed', command: 'npm test', at: clock.now, output: '' } as const;
  write(db.insert(verifications).values({ runId: 'author', sha: FIRST, ...verified }));
  const review = (id: string, state: 'done' | 'failed', ...verdicts: ('changes' | 'approve')[]) => {
    clock.now++;
    run(id, {
      itemId: idOf(2),
      outcome: 'review',
      headSha: FIRST,
      perspective: 'whole',
      backend: 'other',
      state,
    });
    for (const verdict of verdicts) {
      const said = { runId: id, at: clock.now };
      const given = db
        .insert(agentReviews)
        .values({ ...said, sha: FIRST, verdict, summary: verdict })
        .returning();
      const reviewId = ledger.store.write(() => given.get().id);
      const priority = verdict === 'changes' ? 'P0' : 'P3';
      write(db.insert(findings).values({ ...said, reviewId, priority, title: verdict, detail: '' }));
    }
  };
  review('finished', 'done', 'changes', 'approve');
  review('crashed', 'failed', 'changes');
  head(2, { seenAt: clock.now++ });
  head(2, { sha: UPDATED, origin: FIRST, wouldHold: ['No person asked for this change.'] });
  const cars = [
    { number: 2, sha: UPDATED },
    { number: 7, sha: FIRST },
  ];
  write(
    db.insert(trials).values({
      repoId: 1,
      tree: 't',
      recipe: '',
      command: 'npm test',
      passed: false,
      cars,
      at: clock.now,
      ms: 1,
      output: '',
    }),
  );

  const reviews = [
    { run: 'finished', verdict: 'approve', findings: [{ priority: 'P3' }] },
    { run: 'crashed', verdict: null, findings: [] },
  ];
  expect(views.pull.read({ item: 'acme/api#1' }).meta).toMatchObject({
    lastSeen: FIRST,
    rounds: { used: 2, most: 6 },
    heads: [
      {
        sha: UPDATED,
        follows: FIRST,
        reviews,
        checks: null,
        verifications: [{ where: 'train', result: 'failed', with: [7] }],
        wouldHold: ['No person asked for this change.'],
      },
      { sha: FIRST, writer: { run: 'author', model: 'large' }, reviews, verifications: [{ where: 'alone' }] },
    ],
  });
  expect(queue().rows).toMatchObject([{ findings: { P0: 0, P3: 1 }, reviewers: ['other'], rounds: 2 }]);

  clock.now++;
  save(2, { pull: { ...PULL, headSha: FOREIGN } });
  head(2, { sha: FOREIGN, seenAt: clock.now });
  const {
    heads: [newest],
    lastSeen,
  } = pullDetail(ledger, idOf(2));
  expect(newest).toMatchObject({ sha: FOREIGN, writer: { run: null }, reviews: [], verifications: [] });
  expect(lastSeen).toBeNull();
});
