import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { locateInstallation } from '../../../engine/config/installation.ts';
import { createLocalForge } from '../../../engine/forge/local/index.ts';
import { Mirror } from '../../../engine/git/mirror.ts';
import { openStore } from '../../../engine/store/store.ts';
import {
  createRepository,
  removeTemporaryFolders,
  repositoryAt,
  temporaryFolder,
  type Files,
} from '../../support/git.ts';
import { expectFailure, forgeContract, propose } from './contract.ts';

afterEach(() => vi.unstubAllEnvs());
afterAll(removeTemporaryFolders);

function connect(path: string, now = Date.now) {
  const home = temporaryFolder();
  const store = openStore(join(home, 'skep.db'), locateInstallation().migrations);
  onTestFinished(() => store.close());
  const mirror = new Mirror(join(home, 'mirror é.git'));
  const restart = (repoId = 1) => createLocalForge({ store, repoId, path, mirror, now });
  return { forge: restart(), mirror, store, restart };
}

function create(files?: Files, branch?: string) {
  const owner = createRepository(files, { path: join(temporaryFolder(), 'mon café'), branch });
  const read = (name: string) => readFileSync(join(owner.path, name), 'utf8');
  return { owner, read, ...connect(owner.path) };
}

describe('the local forge', () => {
  forgeContract(async () => {
    const subject = create();
    return { ...subject, moveBase: async (files) => subject.owner.commit(files) };
  });

  it('names what is wrong with a folder', async () => {
    const folder = temporaryFolder();
    await expectFailure(connect(join(folder, 'absent')).forge.describe(), 'missing', 'does not exist');
    await expectFailure(connect(folder).forge.describe(), 'missing', 'is not a git repository');
    repositoryAt(folder).git('init');
    await expectFailure(connect(folder).forge.describe(), 'rejected', 'is empty');
    const { owner, forge } = create({ 'src/a.js': '' });
    await expectFailure(
      connect(join(owner.path, 'src')).forge.describe(),
      'missing',
      `inside the repository ${owner.path}`,
    );
    await forge.changes(null);
    renameSync(owner.path, `${owner.path} moved`);
    await expectFailure(forge.changes(null), 'missing', 'does not exist');
  });

  it('keeps its default branch whatever is checked out', async () => {
    const usual = create();
    usual.owner.git('checkout', '-b', 'feature');
    expect((await usual.forge.describe()).defaultBranch).toBe('main');

    const { owner, forge, restart } = create(undefined, 'stable');
    expect((await forge.describe()).defaultBranch).toBe('stable');
    owner.git('checkout', '-b', 'master');
    expect((await restart().describe()).defaultBranch).toBe('stable');
  });

  it("keeps repositories' items apart, and sees changes made after the clock went back", async () => {
    let time = 5000;
    const { forge, restart } = connect(createRepository().path, () => time);
    const issue = await forge.openIssue({ title: 'First', body: '' });
    await forge.comment(issue, 'Hello');
    const { cursor } = await forge.changes(null);
    expect((await forge.changes(cursor)).items).toEqual([]);
    time = 1000;
    await forge.close(issue);
    expect((await forge.changes(cursor)).items).toMatchObject([{ state: 'closed' }]);
    const other = restart(2);
    expect(await other.comments(await other.openIssue({ title: 'Elsewhere', body: '' }))).toEqual([]);
  });

  it('runs no git while nothing moves', async () => {
    const subject = create();
    await propose(subject);
    vi.stubEnv('PATH', temporaryFolder());
    expect((await subject.forge.changes(null)).items).toMatchObject([{ pull: { mergeable: true } }]);
  });

  it("leaves the owner's repository alone until the merge, which is a fast-forward", async () => {
    const subject = create();
    const { owner, forge, read } = subject;
    const snapshot = () => [
      owner.git('for-each-ref'),
      owner.git('count-objects', '-v'),
      read('.git/config'),
      read('.git/index'),
    ];
    const before = snapshot();
    await forge.describe();
    const { pull, sha } = await propose(subject);
    await expectFailure(forge.push('main', sha), 'rejected', 'its own branch named main');
    expect(snapshot()).toEqual(before);

    owner.write({ 'notes.txt': 'mine\n' });
    await forge.merge(pull.number, sha);
    expect(owner.git('for-each-ref', '--format=%(refname) %(objectname)')).toBe(`refs/heads/main ${sha}`);
    expect(owner.git('status', '--porcelain')).toBe('?? notes.txt');
    expect(read('fix.txt')).toBe('fixed\n');
  });

  it("makes a merge commit in the owner's name, and runs none of their hooks", async () => {
    const subject = create();
    const { owner, forge } = subject;
    const { pull, sha } = await propose(subject);
    const base = owner.commit({ 'news.txt': 'news\n' });
    const marker = join(temporaryFolder(), 'ran');
    for (const hook of ['post-merge', 'reference-transaction', 'post-index-change', 'monitor']) {
      owner.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch '${marker}'\n` });
      chmodSync(join(owner.path, '.git/hooks', hook), 0o755);
    }
    const settings = {
      'user.name': 'The Owner',
      'user.email': 'owner@example.test',
      'core.fsmonitor': '.git/hooks/monitor',
      'hook.notify.event': 'post-merge',
      'hook.notify.command': '.git/hooks/monitor',
      'branch.main.mergeOptions': '--squash',
      'merge.ff': 'false',
    };
    for (const setting of Object.entries(settings)) owner.git('config', ...setting);
    await forge.merge(pull.number, sha);
    expect(existsSync(marker)).toBe(false);
    expect(owner.git('log', '-1', '--format=%P %an')).toBe(`${base} ${sha} The Owner`);
  });

  it('moves only the ref when another branch is checked out', async () => {
    const subject = create();
    const { owner, forge, read } = subject;
    const { pull, sha } = await propose(subject);
    owner.git('checkout', '-b', 'feature');
    owner.write({ 'README.md': 'unsaved\n' });
    await forge.merge(pull.number, sha);
    expect(owner.git('rev-parse', 'main')).toBe(sha);
    expect(owner.git('status', '--porcelain', '--branch')).toBe('## feature\n M README.md');
    expect(read('README.md')).toBe('unsaved\n');
  });

  it('merges in the linked worktree that has the branch', async () => {
    const subject = create();
    const { owner, forge } = subject;
    const { pull, sha } = await propose(subject);
    const linked = repositoryAt(join(temporaryFolder(), 'autre côté'));
    owner.git('checkout', '--detach');
    owner.git('worktree', 'add', linked.path, 'main');
    linked.write({ 'README.md': 'unsaved\n' });
    await expectFailure(forge.merge(pull.number, sha), 'rejected', `${linked.path} has uncommitted changes`);
    linked.git('restore', '.');
    await forge.merge(pull.number, sha);
    expect(linked.git('status', '--porcelain')).toBe('');
    expect(linked.git('ls-files')).toContain('fix.txt');
    expect(existsSync(join(owner.path, 'fix.txt'))).toBe(false);
  });

  it.each([['--bare'], ['--depth=1'], ['--separate-git-dir=../apart']])(
    'works on a clone made with %s',
    async (flag) => {
      const origin = createRepository();
      origin.commit({ 'second.txt': '2\n' });
      const clone = repositoryAt(join(temporaryFolder(), 'clone'));
      origin.git('clone', flag, `file://${origin.path}`, clone.path);
      const subject = connect(clone.path);
      expect((await subject.forge.describe()).defaultBranch).toBe('main');
      const { pull, sha } = await propose(subject);
      await subject.forge.merge(pull.number, sha);
      expect(clone.git('rev-parse', 'main')).toBe(sha);
      expect(existsSync(join(clone.path, 'fix.txt'))).toBe(flag !== '--bare');
    },
  );

  it.each([
    ['an edit', { 'README.md': 'mine\n' }, 'uncommitted changes to README.md. Commit or stash'],
    ['an untracked file', { 'fix.txt': 'mine\n' }, /untracked or ignored files in .*: fix.txt. Move/],
    [
      'an ignored file',
      { 'fix.txt': 'mine\n', '.git/info/exclude': 'fix.txt\n' },
      /ignored files in .*fix.txt/,
    ],
    [
      'an ignored folder',
      { 'fix.txt/a': 'mine\n', '.git/info/exclude': 'fix.txt\n' },
      /ignored files in .*fix.txt/,
    ],
    [
      'an ignored file where a folder would go',
      { lib: 'mine\n', '.git/info/exclude': 'lib\n' },
      /ignored files in .*lib/,
    ],
  ])('refuses to merge over %s', async (_, files, message) => {
    const subject = create();
    const { owner, forge, read } = subject;
    const base = owner.git('rev-parse', 'main');
    const { pull, sha } = await propose(subject, { 'fix.txt': 'fixed\n', 'lib/a.js': '' });
    owner.git('config', 'merge.autoStash', 'true');
    owner.write(files);
    await expectFailure(forge.merge(pull.number, sha), 'rejected', message);
    expect(read(Object.keys(files)[0]!)).toBe('mine\n');
    expect(owner.git('rev-parse', 'main')).toBe(base);
    expect(await forge.item(pull)).toMatchObject({ state: 'open' });
  });

  it('waits for a merge, a rebase or another git to finish', async () => {
    const subject = create();
    const { owner, forge } = subject;
    const { pull, sha } = await propose(subject);
    owner.git('checkout', '-b', 'side');
    owner.commit({ 'README.md': 'side\n' });
    owner.git('checkout', 'main');
    owner.commit({ 'README.md': 'main\n' });
    owner.git('merge', '--no-commit', '--strategy=ours', 'side');
    await expectFailure(forge.merge(pull.number, sha), 'rejected', 'A merge is in progress');
    owner.git('merge', '--abort');
    expect(() => owner.git('rebase', 'side')).toThrow();
    await expectFailure(forge.merge(pull.number, sha), 'rejected', 'A rebase of main is in progress');
    owner.git('rebase', '--abort');
    writeFileSync(join(owner.path, '.git/index.lock'), '');
    await expectFailure(forge.merge(pull.number, sha), 'busy', 'Another git is at work');
  });

  it('heals a crash between moving the branch and recording the merge', async () => {
    const subject = create();
    const { owner, forge, store } = subject;
    const issue = await forge.openIssue({ title: 'Broken', body: '' });
    const { pull, sha } = await propose(subject, undefined, { body: `Fixes #${issue.number}` });
    const { cursor } = await forge.changes(null);
    vi.spyOn(store, 'write').mockImplementationOnce(() => {
      throw new Error('The power went');
    });
    await expect(forge.merge(pull.number, sha)).rejects.toThrow('The power went');
    expect(owner.git('rev-parse', 'main')).toBe(sha);
    expect((await subject.restart().changes(cursor)).items).toMatchObject([
      { state: 'closed' },
      { state: 'merged' },
    ]);
  });
});
