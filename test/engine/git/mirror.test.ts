import { readFileSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { Mirror } from '../../../engine/git/mirror.ts';
import { removeTemporaryFolders, repositoryAt, temporaryFolder } from '../../support/git.ts';
import { createHistory } from './history.ts';

afterAll(removeTemporaryFolders);

describe('a mirror', () => {
  it('answers questions about commits', async () => {
    const { repo, base, mirror, publish } = createHistory();
    expect(await mirror.resolve('refs/heads/work')).toBeNull();
    const added = repo.commit({ 'src/é *.js': 'code\n' }, 'Add code\n\nWith a body');
    repo.commit({ src: null }, 'Take it back');
    const head = await publish();

    expect([await mirror.has(added), await mirror.has('1'.repeat(40)), await mirror.has('--all')]).toEqual([
      true,
      false,
      false,
    ]);
    expect([await mirror.isAncestor(base, head), await mirror.isAncestor(head, base)]).toEqual([true, false]);
    expect([await mirror.sameTree(base, head), await mirror.sameTree(base, added)]).toEqual([true, false]);
    expect(await mirror.mergeBase(added, head)).toBe(added);
    expect(await mirror.subjects(base, head)).toEqual(['Add code', 'Take it back']);
    expect(await mirror.listFiles(added)).toEqual(['README.md', 'src']);
    expect(await mirror.readFile(added, 'src/é *.js')).toBe('code\n');
    for (const path of ['src', 'src/', 'src/*', 'absent'])
      expect(await mirror.readFile(added, path)).toBeNull();
  });

  it('takes writes in turn, and gets past the locks of a git that was killed', async () => {
    const { base, mirror, publish } = createHistory();
    await Promise.all([publish(), publish('main'), publish()]);
    const twin = new Mirror(mirror.path);
    await Promise.all([mirror, twin, mirror, twin].map((each) => each.setRef('refs/runs/a', base)));
    const leaveLock = (name: string) => {
      writeFileSync(join(mirror.path, name), '');
      utimesSync(join(mirror.path, name), 0, 0);
    };
    leaveLock('refs/runs/b.lock');
    await mirror.setRef('refs/runs/b', base);
    leaveLock('packed-refs.lock');
    await mirror.deleteRef('refs/runs/a');
    await mirror.deleteRef('refs/heads/work');
    leaveLock('refs/heads/work.lock');
    expect(await publish()).toBe(base);
    expect([await mirror.resolve('refs/runs/a'), await mirror.resolve('refs/runs/b')]).toEqual([null, base]);
  });

  async function createWorkspace() {
    const { base, mirror, publish } = createHistory();
    await publish();
    const folder = temporaryFolder();
    const workspace = repositoryAt(join(folder, 'workspace'));
    await mirror.createClone(workspace.path);
    const bundle = () => {
      workspace.git('bundle', 'create', '../work.bundle', `${base}..HEAD`);
      return join(folder, 'work.bundle');
    };
    return { base, mirror, workspace, bundle };
  }

  it('lends its objects to a clone that has nothing else, and takes commits back', async () => {
    const { base, mirror, workspace, bundle } = await createWorkspace();
    expect([workspace.git('for-each-ref'), workspace.git('remote')]).toEqual(['', '']);
    expect(readdirSync(join(workspace.path, '.git/hooks'))).toEqual([]);
    await expect(mirror.createClone(workspace.path)).rejects.toThrow('not empty');
    for (const content of ['first\n', 'rewritten\n']) {
      workspace.git('checkout', '-B', 'fix', base);
      const head = workspace.commit({ 'a.txt': content });
      expect(await mirror.importBundle(bundle(), 'refs/runs/a')).toBe(head);
      expect(await mirror.importBundle(bundle(), 'refs/runs/a')).toBe(head);
      expect(await mirror.readFile('refs/runs/a', 'a.txt')).toBe(content);
    }
  });

  it('refuses a bundle that is a link, is cut short or holds a malformed object', async () => {
    const { base, mirror, workspace, bundle } = await createWorkspace();
    workspace.git('checkout', '--detach', base);
    workspace.commit({ 'a.txt': 'a\n' });
    const file = bundle();
    symlinkSync(file, `${file}.link`);
    await expect(mirror.importBundle(`${file}.link`, 'refs/runs/a')).rejects.toThrow('not a plain file');
    writeFileSync(file, readFileSync(file).subarray(0, -30));
    await expect(mirror.importBundle(file, 'refs/runs/a')).rejects.toThrow('early EOF');

    const blob = workspace.git('rev-parse', 'HEAD:a.txt');
    workspace.write({ tree: Buffer.concat([Buffer.from('100644 .git\0'), Buffer.from(blob, 'hex')]) });
    const tree = workspace.git('hash-object', '-w', '-t', 'tree', '--literally', 'tree');
    workspace.git('update-ref', 'HEAD', workspace.git('commit-tree', '-p', base, '-m', 'Malformed', tree));
    await expect(mirror.importBundle(bundle(), 'refs/runs/a')).rejects.toThrow('hasDotgit');
    expect(await mirror.resolve('refs/runs/a')).toBeNull();
  });
});
