import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../support/git.ts';
import { Skep, until } from '../../support/skep.ts';
import { DAY, HOUR, openLogbook } from './logbook.ts';

const linesOf = (path: string) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test('words, patterns and references find what the manual says, and a bad search names its fault', async () => {
  await using book = openLogbook();
  const texts = [
    'Merged the Café fix.',
    'Took 1 try -> 修正しました',
    'Could not merge.',
    'Said "NEAR" (AND) a*',
  ];
  await book.write(texts.map((text, index) => ({ text, action: index === 2 ? 'merge.failed' : 'run.turn' })));
  const engine = await book.start();
  const [merged, unspaced, failed, quoted] = texts;
  const find = (query: string) => book.texts({ query });

  expect(await find('MERG')).toEqual([failed, merged]);
  expect(await find('cafe try nowhere')).toEqual([unspaced, merged]);
  expect(await find('erged')).toEqual([]);
  expect(await find('merge.failed')).toEqual([failed]);
  expect(await find('"NEAR" (AND')).toEqual([quoted]);
  expect(await find('正し')).toEqual([unspaced]);
  expect(await find('-> *')).toEqual([quoted, unspaced]);
  expect(await find('/merge.*failed/')).toEqual([failed]);
  expect(await find('/^merged\\b|\\->/')).toEqual([unspaced, merged]);
  expect(await find('/\\p{Script=Han}/')).toEqual([unspaced]);
  await expect(find('/(merge/')).rejects.toThrow('The pattern is not valid: Unterminated group.');
  await expect(book.texts({ repo: 'acme/none' })).rejects.toThrow('never had a repository named acme/none');
  await expect(book.texts({ until: '2030-02-30' })).rejects.toThrow('Expected a date');

  for (const repo of ['acme/api', 'acme/web']) {
    await engine.call('items.create', { repo, title: 'One' });
    await engine.call('governor.pin', { item: `${repo}#1`, pinned: true });
  }
  const items = async (query: string) => [
    ...new Set((await engine.call('audit.search', { query })).entries.map(({ item }) => item)),
  ];
  expect(await items('#1')).toEqual(['acme/web#1', 'acme/api#1']);
  expect(await items('acme/api#1')).toEqual(['acme/api#1']);
  expect(await items('/web#1$/')).toEqual(['acme/web#1']);

  // Nothing that can be typed is syntax to the index.
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), async (typed) => {
      expect(await find(`merged ${typed}`)).toContain(merged);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('every mix of filters gives the same page and count as reading the whole log', async () => {
  await using book = openLogbook();
  const { now } = book.clock;
  const WORDS = ['apple', 'apricot', 'berry', 'cherry', 'extraordinary'];
  const actor = fc.constantFrom('owner', 'skep', 'agent');
  const sampled = await fc.sample(
    fc.record({
      actor,
      repoId: fc.constantFrom(1, 2, null),
      action: fc.constantFrom('run.turn', 'level.changed'),
      text: fc.subarray(WORDS, { minLength: 1 }).map((words) => words.join(' ')),
    }),
    { seed: 3, numRuns: 1500 },
  );
  const rows = sampled.map((row, index) => ({ ...row, id: index + 1, at: now - (1500 - index) * HOUR }));
  await book.write(rows);
  const engine = await book.start();
  const asked = fc.record(
    {
      actor,
      query: fc.constantFrom('apr', 'berry cherry', 'extraordin', '/^berry/', 'plum'),
      repo: fc.constantFrom('acme/api', 'ACME/web'),
      sensitive: fc.boolean(),
      hours: fc.integer({ min: 1, max: 2000 }),
      until: fc.constantFrom('2030-05-20', '2030-06-14'),
      offset: fc.nat(400),
    },
    { requiredKeys: ['offset'] },
  );

  await fc.assert(
    fc.asyncProperty(asked, async ({ ...filter }) => {
      const { query = '', actor, repo, sensitive, hours = Infinity, until, offset } = filter;
      const pattern = new RegExp(query.replaceAll('/', '').replace(' ', '|'));
      const ids = rows
        .filter((row) => pattern.test(row.text) && (!actor || row.actor === actor))
        .filter((row) => !repo || row.repoId === (repo === 'acme/api' ? 1 : 2))
        .filter((row) => (!sensitive || row.action === 'level.changed') && row.at >= now - hours * HOUR)
        .filter((row) => !until || new Date(row.at).toLocaleDateString('sv') <= until)
        .map(({ id }) => id)
        .reverse();
      const { entries, total } = await engine.call('audit.search', filter);
      expect([total, entries.map(({ id }) => id)]).toEqual([ids.length, ids.slice(offset, offset + 100)]);
    }),
    { seed: 11, numRuns: 80 },
  );
});

test('a search is live, and a runaway pattern is stopped while the engine goes on', async () => {
  await using book = openLogbook();
  await book.write([{ text: `${'a'.repeat(60)}!` }, { text: 'Paused long ago.' }]);
  const engine = await book.start();
  const everything = book.follow('audit', { limit: 2 });
  const paused = book.follow('audit', { query: 'paused' });
  await until('the first answer', () => paused.data.meta.searched === 1);

  const runaway = book.follow('audit', { query: '/^(a+)+$/' });
  await engine.call('app.pause', { paused: true });
  await engine.call('app.pause', { paused: false });
  await until('the pattern to be stopped', () => runaway.data.meta.problem);
  expect(runaway.data.meta.problem).toContain('The pattern took too long');
  await until('the new match', () => paused.data.meta.total === 2);
  expect(paused.data.rows.map(({ text }) => text)).toEqual(['Paused Skep.', 'Paused long ago.']);
  expect(everything.data.meta.total).toBe(4);
  expect(everything.data.rows.map(({ text }) => text)).toEqual(['Resumed Skep.', 'Paused Skep.']);
  expect(book.follow('audit', { query: 'paused', offset: 1 }).data.rows).toMatchObject([{ id: 2 }]);

  const path = join(temporaryFolder(), 'never.jsonl');
  await expect(engine.call('audit.export', { query: '/^(a+)+$/', path })).rejects.toThrow('took too long');
  expect(existsSync(path)).toBe(false);
});

test('a search that nobody follows goes no further, and carries on when someone does', async () => {
  await using book = openLogbook();
  await book.write(Array.from({ length: 1500 }, () => ({})));
  await book.start();
  book.follow('audit', { query: '/plain/' }).stop();
  expect(await book.texts({ query: '/plain/' })).toHaveLength(100);

  const again = book.follow('audit', { query: '/plain/' });
  expect(again.data.meta.total).toBeLessThanOrEqual(256);
  await until('the whole count', () => again.data.meta.total === 1500 && again.data.meta.searched === 1);
});

test("Home's counts are those of the searches that they open", async () => {
  await using book = openLogbook();
  const ago = (hours: number, action: string) => ({ at: book.clock.now - hours * HOUR, action });
  await book.write([
    ago(25, 'level.changed'),
    ago(23, 'pull.cleared'),
    ago(13, 'run.turn'),
    ago(1, 'run.turn'),
    ago(0, 'approve-workflows.done'),
  ]);
  const engine = await book.start();
  expect(book.follow('auditGlance', {}).data.meta).toEqual({ today: 2, sensitive: 2 });
  expect((await engine.call('audit.search', { sensitive: true, hours: 24 })).total).toBe(2);
});

test('pruning removes only what is old, from the index too, and says so', async () => {
  await using book = openLogbook();
  const aged = (days: number, text: string) => ({ at: book.clock.now - days * DAY, text });
  const old = Array.from({ length: 2100 }, () => aged(100, 'Old note.'));
  await book.write([...old, aged(29, 'Recent note.'), aged(400, 'Note by a clock that was wrong.')]);
  const engine = await book.start();
  const notes = book.follow('audit', { query: 'note' });
  const everything = book.follow('audit', {});
  await until('the count', () => notes.data.meta.total === 2102);

  await expect(engine.call('settings.set', { path: ['audit', 'keep_days'], value: 0 })).rejects.toThrow('30');
  await engine.call('settings.set', { path: ['audit', 'keep_days'], value: 30 });
  await until('the pruning', () => notes.data.meta.total === 2 && everything.data.meta.total === 4);
  expect(await book.texts()).toEqual([
    'Removing 2,100 entries from before 2030-05-16, because the audit log keeps 30 days.',
    'Set audit.keep_days to 30.',
    'Note by a clock that was wrong.',
    'Recent note.',
  ]);
  expect(await book.texts({ query: 'old' })).toEqual([]);
});

test('saved searches outlive a restart, and refuse a taken name or a bad pattern', async () => {
  await using book = openLogbook();
  let engine = await book.start();
  const filter = { query: '/merge.*failed/', sensitive: true };
  const { id } = await engine.call('audit.saveSearch', { name: 'Failures', filter });
  await expect(engine.call('audit.saveSearch', { name: 'failures', filter })).rejects.toThrow(
    'already a search',
  );
  await expect(engine.call('audit.saveSearch', { name: 'Bad', filter: { query: '/[/' } })).rejects.toThrow(
    'not valid',
  );
  await engine.call('audit.renameSearch', { id, name: 'Failed merges' });
  await engine.close();
  engine = await book.start();
  expect(await engine.call('audit.searches', {})).toEqual([{ id, name: 'Failed merges', filter }]);
  await engine.call('audit.deleteSearch', { id });
  await expect(engine.call('audit.renameSearch', { id, name: 'Gone' })).rejects.toThrow('has been deleted');
});

test('the command prints and exports a search, and replaces no file', async () => {
  await using book = openLogbook();
  const text = 'Merged "it"\n\u001b[2Jtwice.';
  await book.write([...Array.from({ length: 1200 }, () => ({ text, repoId: 1 })), { text: 'Other.' }]);
  await book.start();
  const skep = new Skep({}, { SKEP_HOME: book.home.root });

  const printed = await skep.cli('audit', 'merged', '--limit', '1');
  expect(printed.stdout).toMatch(
    /Z {2}skep {2}run\.turn {2}acme\/api {2}Merged "it" \[2Jtwice\.\nThe newest 1 of 1200\./,
  );
  const path = join(temporaryFolder(), 'log.jsonl');
  expect(await skep.cli('audit', '/^merged/', '--repo', 'acme/api', '--export', path)).toMatchObject({
    code: 0,
  });
  const lines = linesOf(path);
  expect(lines.map(({ id }) => id)).toEqual(Array.from({ length: 1200 }, (_, index) => 1200 - index));
  expect(lines[0]).toEqual({
    ...{ id: 1200, time: new Date(book.clock.now).toISOString(), actor: 'skep', action: 'run.turn' },
    ...{ sensitive: false, repo: 'acme/api', item: null, run: null, text },
  });
  expect(await book.texts({ sensitive: true })).toEqual([
    'Exported 1,200 entries of the audit log (query: /^merged/, repo: acme/api).',
  ]);

  writeFileSync(path, 'mine');
  expect(await skep.cli('audit', '--export', path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Name a new file'),
  });
  expect(readFileSync(path, 'utf8')).toBe('mine');
});
