import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eq, sql } from 'drizzle-orm';
import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { locateInstallation } from '../../engine/config/installation.ts';
import { markMatches, matcherOf } from '../../engine/contract/search-words.ts';
import { findItems, findRuns } from '../../engine/search/find-records.ts';
import { openStore } from '../../engine/store/store.ts';
import { items } from '../../engine/store/tables/items.ts';
import { repos } from '../../engine/store/tables/repos.ts';
import { runs } from '../../engine/store/tables/runs.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { Skep } from '../support/skep.ts';

const { migrations } = locateInstallation();
type NewItem = Partial<typeof items.$inferInsert>;

/** A real store with the repositories acme/api (1) and acme/web (2). */
function storeWith(rows: NewItem[], file = ':memory:') {
  const store = openStore(file, migrations);
  onTestFinished(() => store.close());
  const { db } = store;
  const write = (statement: { run(): unknown }) => store.write(() => statement.run());
  for (const name of ['acme/api', 'acme/web']) {
    const repo = { forge: 'local', name, key: name, mirror: name, location: name, active: true };
    write(db.insert(repos).values(repo).onConflictDoNothing());
  }
  const plain = { repoId: 1, kind: 'issue', state: 'open', title: 'x', body: '', author: 'x' } as const;
  const rest = { authorTrusted: true, digest: '', labels: [], assignees: [], createdAt: 0, updatedAt: 0 };
  const add = (row: NewItem & { number: number }) =>
    write(db.insert(items).values({ ...plain, ...rest, ...row }));
  rows.forEach((row, index) => add({ number: index + 1, ...row }));
  const addRun = (id: string, title: string, task: string | null = null) => {
    const run = { role: 'scanner', authority: 'owner', state: 'done', step: 'finished' } as const;
    const more = { repoId: 1, backend: 'b', why: '', branch: id, sessionId: id, createdAt: 0 };
    write(db.insert(runs).values({ ...run, ...more, id, title, task }));
  };
  const find = (text: string, limit = 8) => findItems(db, text, limit).map(({ ref }) => ref.slice(5));
  const findRun = (text: string) => findRuns(db, text, 8).map(({ id }) => id);
  return { store, db, write, add, addRun, find, findRun };
}

describe('items', () => {
  test.each([
    'crash',
    'CRA',
    'creme brul',
    'CRÈME',
    'cre\u0300me',
    'first issue',
    'octo',
    'stack',
    'parse_args',
    'warning',
    'flaky',
    'trace crash',
    'привет',
    '登录',
    '登录失败',
    '败',
    'oauth',
    'ログイン',
    'สอบ',
    '로그',
    'हिन्दी',
  ])('"%s" finds the item', (text) => {
    const { find } = storeWith([
      {
        title: 'Crash in the Crème brûlée',
        labels: ['good first issue'],
        author: 'octo-cat',
        body: 'A stack trace from parse_args(). ⚠️Warning 🧪Flaky Привет 用户登录失败OAuth时 をログインする ทดสอบระบบ 로그인이 हिन्दी',
      },
      { title: 'Something else', body: '录登 失去' },
    ]);
    expect(find(text)).toEqual(['api#1']);
  });

  test('every word has to match', () => {
    expect(storeWith([{ title: 'slow upload' }]).find('slow download')).toEqual([]);
  });

  test('an exact number is first, then titles, then texts, each open before closed', () => {
    const { find } = storeWith([
      { title: 'Error 6' },
      { title: 'Error 6', state: 'closed' },
      { body: 'Error 6' },
      { body: 'Error 6', kind: 'pr', state: 'merged' },
      { number: 6, repoId: 2 },
      { number: 6, state: 'closed' },
    ]);
    const ranked = ['web#6', 'api#6', 'api#1', 'api#2', 'api#3', 'api#4'];
    expect(find('6')).toEqual(ranked);
    expect(find('#6')).toEqual(ranked);
    expect(find('error', 3)).toEqual(ranked.slice(2, 5));
  });

  test.each([
    'acme/web#1',
    'ACME/Web #1',
    'web#1',
    'https://git.example.com/acme/web/issues/1#issuecomment-9',
  ])('%s names one item', (text) =>
    expect(storeWith([{}, { repoId: 2, number: 1 }]).find(text)).toEqual(['web#1']),
  );

  test('a removed repository is left out without crowding out the others, and can come back', () => {
    const crowd = Array.from({ length: 40 }, () => ({ repoId: 1, title: 'cache' }));
    const { db, write, find, addRun, findRun } = storeWith([{ repoId: 2, title: 'cache \uE0001' }, ...crowd]);
    addRun('r1', 'cache');
    write(db.update(repos).set({ active: false }).where(eq(repos.id, 1)));
    expect([find('cache'), find('#2'), findRun('cache'), findRun('r1')]).toEqual([['web#1'], [], [], []]);
    write(db.update(repos).set({ active: true }));
    expect(find('cache', 50)).toHaveLength(41);
  });

  test('text without spaces is found far into a long body', () => {
    const { find } = storeWith(
      [99, 100, 19_900].map((at) => ({ body: `${'的'.repeat(at)}登录 ${'. '.repeat(500)}tail` })),
    );
    expect([find('登录'), find('tail')]).toEqual(Array(2).fill(['api#3', 'api#2', 'api#1']));
  });
});

test('runs are found by id, title and task, and follow a change', () => {
  const { db, write, addRun, findRun, find } = storeWith([]);
  addRun('k3f9', 'Tidy the parser');
  addRun('m7aa', 'Follow up k3f9', 'The parser drops commas');
  expect(findRun('K3F9')).toEqual(['k3f9', 'm7aa']);
  expect(findRun('pars')).toEqual(['k3f9', 'm7aa']);
  expect([findRun('m7'), findRun('comma'), find('parser')]).toEqual([['m7aa'], ['m7aa'], []]);
  write(db.update(runs).set({ title: 'Tidy the lexer' }).where(eq(runs.id, 'k3f9')));
  expect([findRun('parser'), findRun('lexer')]).toEqual([['m7aa'], ['k3f9']]);
  write(db.delete(runs).where(eq(runs.id, 'm7aa')));
  expect(findRun('parser')).toEqual([]);
});

describe('typed text stays text', () => {
  const syntax = fc.constantFrom(
    ...'" \' * - + ^ : ( ) { } , % _ \\ \0 NEAR AND OR NOT words: # 1 登 \uD800 \u0301'.split(' '),
    ' ',
  );
  const typed = fc
    .array(fc.oneof(syntax, fc.string({ unit: 'binary', maxLength: 3 })))
    .map((parts) => parts.join(''));

  test('operators are words', () => {
    const { find } = storeWith([{ title: 'cats' }, { title: 'dogs' }, { title: 'cats or dogs, not near' }]);
    for (const text of ['cats OR dogs', 'cats NOT dogs', 'NEAR(cats dogs)', 'cats -dogs', '"dogs\0cats'])
      expect(find(text)).toEqual(['api#3']);
    expect(find('*')).toEqual([]);
  });

  test('any title finds its own item, and marking keeps the text', async () => {
    const { db, write, find } = storeWith([{}]);
    const property = fc.property(typed, typed, (text, other) => {
      // Symbols that are newer than SQLite's Unicode tables are letters to it.
      const title = `${text} anchor`.replace(/[^\p{L}\p{N}\p{M}\p{ASCII}]/gu, ' ').normalize('NFC');
      write(db.update(items).set({ title: title.replaceAll('\0', ' ') }));
      expect(find(title)).toEqual(['api#1']);
      expect(findRuns(db, other, 8)).toEqual([]);
      expect(matcherOf(`${other} absent`)('text')).toBe(false);
      expect(
        markMatches(text, other)
          .map((part) => part.text)
          .join(''),
      ).toBe(text);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('matches are marked as they were written', () => {
    const marked = markMatches('Crème, ice-cream; 用户登录', 'creme CREA 登录').filter(
      (part) => part.matched,
    );
    expect(marked.map((part) => part.text)).toEqual(['Crème', 'crea', '登录']);
    expect(['Pause all', 'Applause'].filter(matcherOf('ALL pau'))).toEqual(['Pause all']);
  });
});

describe('the index', () => {
  test('agrees with the rows after any edits', async () => {
    const WORDS = ['red', 'green', '蓝色'];
    const word = fc.constantFrom(...WORDS);
    const row = fc.record({
      title: word,
      body: word,
      state: fc.constantFrom('open' as const, 'closed' as const),
    });
    const edits = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.option(row)));
    const { db, write, add, find } = storeWith([]);
    const property = fc.property(edits, (edits) => {
      for (const [number, change] of edits) {
        const it = eq(items.number, number);
        if (!change) write(db.delete(items).where(it));
        else if (db.select().from(items).where(it).get()) write(db.update(items).set(change).where(it));
        else add({ number, ...change });
      }
      for (const text of WORDS) {
        const expected = db.all<{
          number: number;
        }>(sql`select number from items where ${text} in (title, body)
          order by title = ${text} desc, state = 'open' desc, id desc`);
        expect(find(text)).toEqual(expected.map(({ number }) => `api#${number}`));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('is not written when its columns stay the same', () => {
    const { db, write, addRun } = storeWith([{ title: 'same' }]);
    addRun('r1', 'same');
    const changes = () => db.get<{ count: number }>(sql`select total_changes() as count`).count;
    const before = changes();
    write(db.update(items).set({ title: 'same', state: 'open', updatedAt: 5 }));
    write(db.update(runs).set({ title: 'same', state: 'failed' }));
    expect(changes() - before).toBe(2);
  });

  test('is filled from an older store, and lives with the change triggers after a restart', () => {
    const [older, file] = [temporaryFolder(), join(temporaryFolder(), 'skep.db')];
    cpSync(migrations, older, { recursive: true });
    const journalFile = join(older, 'meta/_journal.json');
    const journal = JSON.parse(readFileSync(journalFile, 'utf8'));
    writeFileSync(journalFile, JSON.stringify({ ...journal, entries: journal.entries.slice(0, 1) }));
    const old = openStore(file, older);
    // In SQL, since the tables' definitions have columns that this store lacks.
    const rows = [
      sql`insert into repos (forge, name, key, mirror, location, active) values ('local', 'acme/api', 'acme/api', '', '', 1)`,
      sql`insert into items (repo_id, kind, number, state, title, body, author, author_trusted, digest, labels, assignees, created_at, updated_at)
        values (1, 'issue', 1, 'open', 'ancient', '', 'x', 1, '', '[]', '[]', 0, 0)`,
      sql`insert into runs (id, repo_id, role, backend, authority, title, state, step, why, branch, session_id, created_at)
        values ('r1', 1, 'scanner', 'b', 'owner', 'ancient', 'done', 'finished', '', 'r1', 'r1', 0)`,
    ];
    old.write(() => rows.forEach((row) => old.db.run(row)));
    old.close();
    openStore(file, migrations).close();

    const { store, db, write, find, findRun } = storeWith([], file);
    expect([find('ancient'), findRun('ancient')]).toEqual([['api#1'], ['r1']]);
    const derived: number[][] = [];
    store.deriveWith((ids) => derived.push(ids));
    write(db.update(items).set({ title: 'modern' }));
    expect(() => db.update(items).set({ title: 'stray' }).run()).toThrow();
    expect([derived, find('modern'), find('stray')]).toEqual([[[1]], ['api#1'], []]);
  });
});

describe('the call', () => {
  let skep: Skep;
  const search = (text: string) => skep.call('search.query', { text, limit: 50 });
  beforeAll(async () => {
    skep = await new Skep({
      repos: [{ name: 'acme/api', path: createRepository().path, verify: 'KEY=hunter2 npm test' }],
      backends: {
        mine: { kind: 'command', command: ['agent', '--key', 'hunter2'], env: { KEY: 'hunter2' } },
      },
    }).start();
  });
  afterAll(() => skep.quit());

  test('finds a new issue and its repository, and takes text of any length', async () => {
    await skep.call('items.create', { repo: 'acme/api', title: 'The API is slow' });
    expect(await search(' api ')).toMatchObject({ repos: ['acme/api'], items: [{ ref: 'acme/api#1' }] });
    expect((await search('slow '.repeat(20_000))).items).toHaveLength(1);
    expect(await search('')).toEqual({ items: [], runs: [], repos: [], settings: [] });
  });

  test('gives settings with their present value, and the path that changes them', async () => {
    const setting = async (text: string) => (await search(text)).settings[0]!;
    expect(await setting('runs at one time')).toMatchObject({
      key: 'limits.agents',
      value: '2',
      editor: { kind: 'number' },
    });
    expect(await setting('command_time')).toMatchObject({ value: '30m', editor: { kind: 'duration' } });
    const merge = await setting('api merge');
    expect(merge).toMatchObject({ value: null, editor: { choices: ['merge', 'squash', 'rebase'] } });
    await skep.call('settings.set', { path: merge.path, value: 'squash' });
    expect(await setting('api merge')).toMatchObject({ key: 'repos.acme/api.merge', value: 'squash' });
  });

  test('neither shows nor searches a value that could be a secret', async () => {
    const all = [...(await search('backends')).settings, ...(await search('repos')).settings];
    expect(all).toContainEqual(
      expect.objectContaining({ key: 'backends.mine.env', value: 'Set', editor: null }),
    );
    expect(JSON.stringify(all)).not.toContain('hunter2');
    expect((await search('hunter2')).settings).toEqual([]);
  });
});
