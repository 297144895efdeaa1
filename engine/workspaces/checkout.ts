import { existsSync } from 'node:fs';
import { lstat, mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SkepError } from '../contract/errors.ts';
import type { CopiedFile } from '../git/copied-files.ts';
import { parseChanges, SUBMODULE_MODE } from '../git/objects.ts';
import { takeGitTurn } from '../git/runner.ts';
import type { Processes } from '../terminal/processes.ts';
import { placeCopies } from './copies.ts';
import { removeFolder } from './folders.ts';
import type { RunSpace, Seat } from './run-space.ts';

const GIT_TIMEOUT_MS = 10 * 60_000;
/** A folder in which set-up left more files than this is taken for installed packages. */
const LARGEST_HAND_MADE_FOLDER = 500;

function counted(count: number, noun: string): string[] {
  return count === 0 ? [] : [`${count} ${noun}${count === 1 ? '' : 's'}`];
}

/** A clone that an agent's code has touched, or may have. Git here always runs confined. */
export class Checkout {
  readonly seat: Seat;
  readonly #space: RunSpace;
  readonly #processes: Processes;
  readonly #signal: AbortSignal;

  constructor(space: RunSpace, seat: Seat, processes: Processes, signal: AbortSignal) {
    this.#signal = signal;
    this.seat = seat;
    this.#space = space;
    this.#processes = processes;
  }

  exists(): boolean {
    return existsSync(this.seat.checkout);
  }

  /** Replaces whatever is there. */
  async create(branch: string, sha: string, copies: CopiedFile[]): Promise<void> {
    await removeFolder(this.seat.checkout);
    await mkdir(dirname(this.seat.checkout), { recursive: true });
    await this.#space.mirror.createClone(this.seat.checkout);
    await this.git(['checkout', '--quiet', '-B', branch, sha]);
    await placeCopies(this.seat.checkout, copies);
  }

  /** Hides paths from the agent's own `git add` and `git status`. */
  async ignore(paths: string[]): Promise<void> {
    const patterns = paths
      .filter((path) => !path.includes('\n'))
      .map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`);
    await writeFile(this.#space.excludesFile, patterns.join(''), { flag: 'a' });
  }

  /** What a set-up command leaves behind is not the agent's work, and must not end up in its commit. */
  async setAsideSetupOutput(): Promise<void> {
    const others = async (...flags: string[]): Promise<string[]> =>
      (await this.git(['ls-files', '-z', '--others', '--exclude-standard', ...flags]))
        .split('\0')
        .filter(Boolean);
    const files = await others();
    const installed = (await others('--directory')).filter(
      (path) =>
        path.endsWith('/') && files.filter((file) => file.startsWith(path)).length > LARGEST_HAND_MADE_FOLDER,
    );
    // File by file elsewhere, so that what the agent adds beside them still counts.
    const loose = files.filter((file) => !installed.some((folder) => file.startsWith(folder)));
    await this.ignore([...installed, ...loose]);
    await this.git(['reset', '--quiet', '--hard']);
  }

  async differsFrom(sha: string): Promise<boolean> {
    return (
      (await this.git(['diff', '--name-only', sha, 'HEAD', '--'])) !== '' ||
      (await this.#uncommittedFiles()) > 0
    );
  }

  async commitLeftovers(message: string): Promise<void> {
    await this.#clearStaleLock();
    await this.git(['add', '--all']);
    // The repository's own .gitignore outranks ours, and the agent may have staged one by force.
    const copied = await this.copiedPaths('literal');
    if (copied.length > 0) await this.git(['reset', '--quiet', '--', ...copied]);
    if (this.isMerging() || (await this.git(['diff', '--cached', '--name-only'])) !== '')
      await this.git(['commit', '--quiet', '--message', message]);
  }

  isMerging(): boolean {
    return existsSync(join(this.seat.checkout, '.git', 'MERGE_HEAD'));
  }

  /** Returns the files that conflict, which are left as git leaves them. */
  async merge(sha: string, message: string): Promise<string[]> {
    await this.commitLeftovers('Keep work in progress');
    return this.git(['merge', '--quiet', '--no-edit', '--message', message, sha]).then(
      () => [],
      async (error: unknown) => {
        if (!this.isMerging()) throw error;
        return (await this.git(['diff', '--name-only', '-z', '--diff-filter=U'])).split('\0').filter(Boolean);
      },
    );
  }

  /**
   * Copies the commits after `baseSha` into the mirror and returns their tip, or null if there are none. They leave
   * as a bundle, because a fetch would have unconfined git follow wherever the clone's `.git` has been pointed.
   */
  async exportCommits(baseSha: string, ref: string): Promise<string | null> {
    if (Number(await this.git(['rev-list', '--count', `${baseSha}..HEAD`])) === 0) return null;
    const outbox = join(this.#space.folder, 'export');
    const bundle = join(outbox, 'commits.bundle');
    await removeFolder(outbox);
    await mkdir(outbox);
    try {
      await this.git(['bundle', 'create', '--quiet', bundle, `${baseSha}..HEAD`], [outbox]);
      if (!(await lstat(bundle)).isFile())
        throw new SkepError('refused', 'The workspace did not give up its commits.');
      return await this.#space.mirror.importBundle(bundle, ref);
    } finally {
      await removeFolder(outbox);
    }
  }

  /** Folders that HEAD has changed since the base and that are repositories of their own, so it holds none of their files. */
  async nestedRepositories(baseSha: string): Promise<string[]> {
    const { changes } = parseChanges(
      await this.git(['diff-tree', '-r', '-z', '--raw', '--no-abbrev', baseSha, 'HEAD']),
    );
    return changes.filter(({ newMode }) => newMode === SUBMODULE_MODE).map(({ path }) => path);
  }

  /** In words, what is here and in none of these commits; null if nothing is. Branches and stashes count. */
  async uniqueWork(baseSha: string, pushed: string[]): Promise<string | null> {
    const commits = Number(
      await this.git(['rev-list', '--count', '--all', 'HEAD', '--not', baseSha, ...pushed, '--']),
    );
    const parts = [
      ...counted(commits, 'unpushed commit'),
      ...counted(await this.#uncommittedFiles(), 'uncommitted file'),
      ...counted((await this.nestedRepositories(baseSha)).length, 'nested git folder'),
    ];
    return parts.join(' and ') || null;
  }

  /** Nothing else runs here between turns, so a lock can only be left from a git that was killed. */
  async #clearStaleLock(): Promise<void> {
    const gitFolder = join(this.seat.checkout, '.git');
    // If it has been swapped for a link, that must not be followed from outside the sandbox.
    if ((await lstat(gitFolder)).isDirectory()) await rm(join(gitFolder, 'index.lock'), { force: true });
  }

  async copiedPaths(magic: string): Promise<string[]> {
    return (await this.#space.copies()).map(({ path }) => `:(${magic})${path}`);
  }

  async #uncommittedFiles(): Promise<number> {
    const status = await this.git([
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=normal',
      '--',
      ...(await this.copiedPaths('literal,exclude')),
    ]);
    return status.split('\0').length - 1;
  }

  async git(args: string[], write: string[] = [], moreEnv: Record<string, string> = {}): Promise<string> {
    const quiet = ['--no-optional-locks', '-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];
    // Without the ceiling, a clone that has lost its `.git` would act on a repository around SKEP_HOME.
    const env = {
      GIT_CEILING_DIRECTORIES: dirname(this.seat.checkout),
      GIT_LFS_SKIP_SMUDGE: '1',
      ...moreEnv,
    };
    const spec = await this.#space.spec(this.seat, ['git', ...quiet, ...args], {
      env,
      access: { write },
      offline: true,
    });
    const { code, stdout, stderr } = await takeGitTurn(
      () => this.#processes.exec(spec, GIT_TIMEOUT_MS, this.#signal),
      this.#signal,
    );
    if (code !== 0)
      throw new SkepError('refused', `git ${args[0]} failed in the workspace: ${stderr.trim().slice(-500)}`);
    return stdout;
  }
}
