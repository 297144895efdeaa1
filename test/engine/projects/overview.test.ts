import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { sum } from 'es-toolkit';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { SIGNALS, type ItemFilter } from '../../../engine/contract/facets.ts';
import { OPEN_BANDS, PILES } from '../../../engine/contract/stages.ts';
import { percentIn } from '../../../engine/overview/badge.ts';
import { coverageOf, readDueBadges } from '../../../engine/overview/coverage.ts';
import { chosenRepos, totalsOf } from '../../../engine/overview/totals.ts';
import { takeSamples, trendsOf } from '../../../engine/overview/trends.ts';
import { projectCounts } from '../../../engine/projects/counts.ts';
import { pileSamples } from '../../../engine/store/tables/overview.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { DAY, openLedger, PULL } from './ledger.ts';

afterAll(removeTemporaryFolders);

const someItem = fc.record({
  pull: fc.constantFrom(null, null, PULL, { ...PULL, draft: true }),
  state: fc.constantFrom('open', 'open', 'open', 'closed'),
  labels: fc.subarray(['hold', 'exempt', 'epic'], { maxLength: 1 }),
  assignees: fc.subarray(['bob']),
  body: fc.constantFrom('', 'Depends on #1', 'Fixes #3', '- #1\n- #3\n- #5'),
  trusted: fc.boolean(),
  age: fc.constantFrom(0, 20 * DAY),
});

test('totals add up, and every count lists exactly its items', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(someItem, { minLength: 4, maxLength: 20 }),
      fc.constantFrom(undefined, 'acme/api'),
      async (made, repo) => {
        await using world = openLedger();
        const { ledger, clock } = world;
        const placed = made.map((item, index) => ({ ...item, repo: index % 2 ? 'acme/web' : 'acme/api' }));
        const ids = ledger.store.write(() =>
          placed.map(
            ({ trusted, repo, age, ...fields }, index) =>
              world.save(index + 1, { ...fields, updatedAt: clock.now - age }, { repo, trusted }).id,
          ),
        );
        const unfolded = Object.fromEntries(ids.map((id) => [id, true]));
        const listed = (filter: ItemFilter) => {
          const lines = world.list({ repo: repo ? [repo] : [], ...filter }, unfolded).items;
          return new Set(lines.filter(({ matches }) => matches).map(({ item }) => item.id)).size;
        };
        const totals = totalsOf(
          ledger,
          chosenRepos(ledger, repo).map(({ id }) => id),
        );

        for (const kind of ['issue', 'pr'] as const) {
          const { total, piles, bands } = totals[kind];
          const open = placed.filter(
            (item) =>
              item.state === 'open' &&
              Boolean(item.pull) === (kind === 'pr') &&
              item.repo === (repo ?? item.repo),
          );
          expect([
            total,
            sum(Object.values(piles)),
            sum(Object.values(bands)),
            listed({ kind: [kind] }),
          ]).toEqual(Array(4).fill(open.length));
          for (const pile of PILES) expect(listed({ kind: [kind], pile: [pile] })).toBe(piles[pile]);
          for (const band of OPEN_BANDS) expect(listed({ kind: [kind], band: [band] })).toBe(bands[band]);
        }
        expect(sum(Object.values(totals.outside))).toBe(totals.issue.piles.outside + totals.pr.piles.outside);
        for (const [reason, count] of Object.entries(totals.outside))
          expect(listed({ outside: [reason as 'draft'] })).toBe(count);
        for (const signal of SIGNALS)
          expect(listed({ repo: [], signal: [signal] })).toBe(
            sum(projectCounts(ledger).map(({ signals }) => signals[signal])),
          );
      },
    ),
    { seed: 3, numRuns: 20 },
  );
});

test('a trend starts when the repository is first read, follows changes and keeps a month', async () => {
  await using world = openLedger();
  const { ledger, clock } = world;
  const stored = () => ledger.db.select().from(pileSamples).all();
  world.save(1);
  takeSamples(ledger);
  expect(stored()).toEqual([]);

  world.markRead();
  takeSamples(ledger);
  clock.now += DAY / 24;
  takeSamples(ledger);
  expect(stored()).toHaveLength(2);
  world.save(2, { labels: ['hold'] });
  takeSamples(ledger);
  const { issues, held } = trendsOf(ledger, [1, 2], 'day', clock.now);
  expect(issues.slice(-4)).toEqual([null, 1, 1, 2]);
  expect(held.slice(-4)).toEqual([null, 0, 0, 1]);

  ledger.store.write(() => {
    for (let number = 3; number < 203; number++) {
      clock.now += DAY / 5;
      ledger.db
        .insert(pileSamples)
        .values({ ...stored()[0]!, repoId: 1, at: clock.now - 1, issues: number })
        .run();
    }
  });
  world.save(3);
  takeSamples(ledger);
  const kept = stored().filter(({ repoId }) => repoId === 1);
  expect(kept.length).toBeLessThan(90);
  expect(kept.filter(({ at }) => at <= clock.now - 30 * DAY)).toHaveLength(1);
  expect(trendsOf(ledger, [1], 'month', clock.now).issues).not.toContain(null);
});

test.each([
  [
    '<svg><linearGradient y2="100%"/><style>a{width:50%}</style><text>coverage</text><text x="1">87.5%</text></svg>',
    87.5,
  ],
  ['{"schemaVersion":1,"label":"coverage","message":"0%"}', 0],
  ['<svg><linearGradient y2="100%"/><text>unknown</text></svg>', null],
  ['<html><title>100% private</title></html>', null],
  ['{"message":"1200%"}', null],
  ['{"message":', null],
])('the badge %s shows %s', (badge, percent) => {
  expect(percentIn(badge)).toBe(percent);
});

test('a badge is read hourly at most, and a failure keeps the last value', async () => {
  const replies = ['{"message":"81%"}', `<svg><text>5%</text>${' '.repeat(200_000)}</svg>`];
  await using server = createServer((_, response) =>
    response.setHeader('connection', 'close').end(replies.shift()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await using world = openLedger({
    coverage_badge: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
  });
  const { ledger, clock } = world;
  const { signal } = new AbortController();
  const readAt = clock.now;

  await readDueBadges(ledger, signal);
  const next = await readDueBadges(ledger, signal);
  expect(coverageOf(ledger, [1, 2])).toEqual([{ repo: 'acme/api', percent: 81, readAt, problem: null }]);
  expect(coverageOf(ledger, [2])).toEqual([]);

  clock.now = next;
  await readDueBadges(ledger, signal);
  expect(coverageOf(ledger, [1])).toMatchObject([
    { percent: 81, readAt, problem: expect.stringContaining('too large') },
  ]);
});
