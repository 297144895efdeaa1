import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { removeFolder } from './folders.ts';
import type { RunSpace } from './run-space.ts';

/** What a workspace holds while its agent is at work. Nothing here touches the agent's own index or branches. */
export class Preview {
  readonly #space: RunSpace;
  readonly #workspace: Checkout;

  constructor(space: RunSpace, workspace: Checkout) {
    this.#space = space;
    this.#workspace = workspace;
  }

  async changedFiles(baseSha: string): Promise<string[]> {
    const lists = await Promise.all([
      this.#workspace.git(['diff', '--name-only', '-z', baseSha, '--']),
      this.#workspace.git(['ls-files', '-z', '--others', '--exclude-standard']),
    ]);
    return [...new Set(lists.join('').split('\0').filter(Boolean))];
  }

  /** Puts the files as they are now in the mirror, as one commit on the base, and returns it. */
  async snapshot(baseSha: string, ref: string): Promise<string> {
    const { folder, mirror } = this.#space;
    const scratch = await mkdtemp(join(folder, 'preview-'));
    const env = {
      GIT_DIR: scratch,
      GIT_WORK_TREE: this.#workspace.seat.checkout,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(mirror.objects),
      // The same files then give the same commit, which the mirror need not be sent again.
      GIT_AUTHOR_DATE: '@1 +0000',
      GIT_COMMITTER_DATE: '@1 +0000',
    };
    const git = async (...args: string[]): Promise<string> =>
      (await this.#workspace.git(args, [scratch], env)).trim();
    try {
      await Promise.all(['objects', 'refs'].map((name) => mkdir(join(scratch, name))));
      await writeFile(join(scratch, 'HEAD'), `${baseSha}\n`);
      await git('read-tree', baseSha);
      await git('add', '--all', '--', ...(await this.#workspace.copiedPaths('literal,exclude')));
      await git('commit', '--quiet', '--allow-empty', '--no-gpg-sign', '--message', 'Work in progress');
      const sha = await git('rev-parse', 'HEAD');
      if (await mirror.has(sha)) return sha;
      await git('bundle', 'create', '--quiet', join(scratch, 'bundle'), `${baseSha}..HEAD`);
      return await mirror.importBundle(join(scratch, 'bundle'), ref);
    } finally {
      await removeFolder(scratch);
    }
  }
}
