import { afterAll, describe, expect, it } from 'vitest';
import { readDiffSince } from '../../../engine/git/diff-since.ts';
import { removeTemporaryFolders, type Files } from '../../support/git.ts';
import { createHistory } from './history.ts';

afterAll(removeTemporaryFolders);

const text = (edits: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, line) => `${edits[line] ?? `line ${line}`}\n`).join('');

/** The owner has seen `work` with `seen`, and `main` has since gained `news`. */
async function lookedAt(seen: Files, news: Files) {
  const { repo, base, mirror, publish } = createHistory({ 'a.txt': text(), 'b.bin': '\0' });
  repo.commit(seen);
  const since = await publish();
  repo.git('checkout', 'main');
  repo.commit(news);
  repo.git('checkout', 'work');
  /** Each file's added and removed lines. */
  const changes = async (from = since) => {
    const { files } = await readDiffSince(mirror, {
      baseSha: await publish('main'),
      since: from,
      headSha: await publish(),
    });
    return Object.fromEntries(files.map(({ path, patch }) => [path, patch.match(/^[-+].*/gm) ?? []]));
  };
  return { repo, base, publish, changes };
}

describe('what changed since the last look', () => {
  const apart = () =>
    lookedAt({ 'a.txt': text({ 2: 'seen' }) }, { 'a.txt': text({ 25: 'news' }), 'news.txt': 'news\n' });

  it('is the new commits alone', async () => {
    const { repo, changes } = await apart();
    repo.commit({ 'a.txt': text({ 2: 'better' }) });
    expect(await changes()).toEqual({ 'a.txt': ['-seen', '+better'] });
  });

  it.each(['merge', 'rebase'])(
    'leaves out what a %s brought in, but not what was slipped into it',
    async (verb) => {
      const { repo, changes } = await apart();
      repo.git(verb, 'main');
      expect(await changes()).toEqual({});
      repo.write({ 'news.txt': 'slipped in\n' });
      repo.git('commit', '--all', '--amend', '--no-edit');
      expect(await changes()).toEqual({ 'news.txt': ['-news', '+slipped in'] });
    },
  );

  it('shows work that a forced push dropped, and leaves out a move to an older start', async () => {
    const { repo, base, publish, changes } = await apart();
    repo.git('rebase', 'main');
    const rebased = await publish();
    repo.git('reset', '--hard', base);
    repo.commit({ 'other.txt': 'other\n' });
    expect(await changes(rebased)).toEqual({ 'a.txt': ['-seen', '+line 2'], 'other.txt': ['+other'] });
  });

  it('shows how a conflict was resolved', async () => {
    const { repo, changes } = await lookedAt(
      { 'a.txt': text({ 2: 'seen' }) },
      { 'a.txt': text({ 2: 'theirs', 25: 'news' }) },
    );
    repo.git('merge', '--strategy-option=ours', 'main');
    expect(await changes()).toEqual({
      'a.txt': [expect.stringMatching(/^-<{7}/), '-=======', '-theirs', expect.stringMatching(/^->{7}/)],
    });
  });

  it('lists a file whose conflict leaves no markers', async () => {
    const { repo, changes } = await lookedAt(
      { 'a.txt': null, 'b.bin': '\0seen' },
      { 'a.txt': 'theirs\n', 'b.bin': '\0theirs' },
    );
    expect(() => repo.git('merge', 'main')).toThrow();
    repo.commit({});
    expect(await changes()).toEqual({ 'a.txt': ['+theirs'], 'b.bin': [] });
  });

  it('names a commit that the mirror lacks', async () => {
    const { changes } = await apart();
    await expect(changes('1'.repeat(40))).rejects.toThrow(/has no commit 1{40}/);
  });
});
