import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { DIFF_LIMITS, readDiff } from '../../../engine/git/diff.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { createHistory } from './history.ts';

afterAll(removeTemporaryFolders);

const numbered = (word: string) => Array.from({ length: 20 }, (_, line) => `${word} ${line}\n`).join('');
const filler = (bytes: number) => `${'x'.repeat(999)}\n`.repeat(bytes / 1000);

describe('a diff', () => {
  it('describes each kind of change, from where the branch parted', async () => {
    const { repo, mirror, publish } = createHistory({
      'becomes-link': 'text\n',
      'edited.txt': 'one\n',
      'gone.txt': 'gone\n',
      'old.png': 'still\0image',
      'old.txt': numbered('line'),
      'run.sh': 'true\n',
    });
    repo.git('checkout', 'main');
    repo.commit({ 'news.txt': 'not part of it\n' });
    repo.git('checkout', 'work');
    repo.write({ 'becomes-link': null, 'gone.txt': null, 'old.txt': null, 'old.png': null });
    symlinkSync('edited.txt', join(repo.path, 'becomes-link'));
    chmodSync(join(repo.path, 'run.sh'), 0o755);
    repo.commit({
      'edited.txt': 'two\n',
      empty: '',
      'image.png': 'a\0b',
      'new.png': 'still\0image',
      'new.txt': `${numbered('line')}more\n`,
    });

    expect((await readDiff(mirror, await publish('main'), await publish())).files).toMatchObject([
      {
        path: 'becomes-link',
        status: 'modified',
        mode: 'now a symbolic link',
        patch: expect.stringMatching(/-text\n[^]*\+edited.txt/),
      },
      {
        path: 'edited.txt',
        status: 'modified',
        additions: 1,
        deletions: 1,
        patch: '@@ -1 +1 @@\n-one\n+two\n',
        mode: null,
      },
      { path: 'empty', status: 'added', patch: '', omitted: null },
      { path: 'gone.txt', status: 'deleted', deletions: 1, patch: '@@ -1 +0,0 @@\n-gone\n' },
      { path: 'image.png', status: 'added', patch: '', omitted: 'binary' },
      { path: 'new.png', from: 'old.png', status: 'renamed', patch: '', omitted: null },
      {
        path: 'new.txt',
        from: 'old.txt',
        status: 'renamed',
        additions: 1,
        patch: expect.stringContaining('+more'),
      },
      { path: 'run.sh', status: 'modified', mode: 'now executable', patch: '', omitted: null },
    ]);
  });

  it('shows text that .gitattributes calls binary, even once that is on the base', async () => {
    const { repo, base, mirror, publish } = createHistory({ '.gitattributes': '* binary -diff\n' });
    await publish('main');
    repo.commit({ 'a.js': 'visible\n' });
    expect((await readDiff(mirror, base, await publish())).files).toMatchObject([
      { patch: '@@ -0,0 +1 @@\n+visible\n' },
    ]);
  });

  it('gives each file its own patch, whatever the names and lines look like', async () => {
    const parts = fc.constantFrom('a', ' ', '"', '\t', '\n', '\\', '蜂', ':', '-', '@@ ', 'diff --git ');
    const text = fc.array(parts, { minLength: 1, maxLength: 6 }).map((chosen) => chosen.join(''));
    const property = fc.asyncProperty(fc.dictionary(text, text, { minKeys: 4 }), async (files) => {
      const { repo, base, mirror, publish } = createHistory();
      repo.commit(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, `${content}\n`])));
      const diff = await readDiff(mirror, base, await publish());
      const added = (patch: string) =>
        patch
          .split('\n')
          .slice(1, -1)
          .map((line) => line.slice(1))
          .join('\n');
      expect(Object.fromEntries(diff.files.map(({ path, patch }) => [path, added(patch)]))).toEqual(files);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('lists what is too large, and still shows the rest', async () => {
    const { repo, base, mirror, publish } = createHistory();
    const many = Array.from({ length: 12 }, (_, index) => [`c${index + 10}`, filler(950_000)]);
    repo.commit({
      a: filler(DIFF_LIMITS.fileBytes + 2000),
      b: filler(600_000),
      ...Object.fromEntries(many),
      d: 'small\n',
    });
    const { files } = await readDiff(mirror, base, await publish());
    expect(files.filter(({ omitted }) => omitted === 'too-large').map(({ path }) => path)).toEqual([
      'a',
      'c20',
      'c21',
    ]);
    expect(files[1]).toMatchObject({ additions: 600, omitted: null });
    expect(files.at(-2)).toMatchObject({ additions: 950, patch: '' });
    expect(files.at(-1)!.patch).toContain('+small');
  });

  it('marks the files that come after git has printed too much', async () => {
    const { repo, base, mirror, publish } = createHistory();
    const many = Array.from({ length: 9 }, (_, index) => [`b${index}`, filler(4_000_000)]);
    repo.commit({ a: 'first\n', ...Object.fromEntries(many), c: 'last\n' });
    const { files } = await readDiff(mirror, base, await publish());
    expect(files.map(({ omitted }) => omitted)).toEqual([null, null, null, ...Array(8).fill('too-large')]);
  });
});
