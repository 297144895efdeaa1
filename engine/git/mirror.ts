import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { SkepError } from '../contract/errors.ts';
import { readBundle } from './bundle.ts';
import { GitError } from './errors.ts';
import { checkedRef } from './refs.ts';
import { git, gitBytes, type GitOptions, type GitResult } from './runner.ts';
import { clearStaleLocks } from './stale-locks.ts';
import { transferOptions } from './transfer.ts';

/** Outranks any committed .gitattributes, which some versions of git read even in a bare repository. */
const NEUTRAL_ATTRIBUTES = '* !diff !merge !filter !text !working-tree-encoding\n';
/** Newer versions of git can default to other formats. */
const FORMATS = { GIT_DEFAULT_HASH: 'sha1', GIT_DEFAULT_REF_FORMAT: 'files' };

/** By path, so that two Mirror objects for one folder still take turns. */
const writeQueues = new Map<string, LimitFunction>();

/** Skep's own bare copy of a repository, created on first use. Nothing is ever pruned from it. */
export class Mirror {
  readonly path: string;
  readonly objects: string;
  readonly #inTurn: LimitFunction;

  constructor(path: string) {
    this.path = resolve(path);
    this.objects = join(this.path, 'objects');
    this.#inTurn = writeQueues.get(this.path) ?? pLimit(1);
    writeQueues.set(this.path, this.#inTurn);
  }

  /** Runs a git command that takes no lock in the mirror. */
  async read(args: string[], options: GitOptions = {}): Promise<GitResult> {
    await this.#create();
    return git(this.path, args, this.#inside(options));
  }

  async readBytes(args: string[], options: GitOptions = {}): Promise<GitResult<Buffer>> {
    await this.#create();
    return gitBytes(this.path, args, this.#inside(options));
  }

  /** Runs a git command that changes refs or settings, after those before it. */
  async write(args: string[], options: GitOptions = {}): Promise<GitResult> {
    await this.#create();
    return this.#inTurn(() => this.#pastStaleLocks(args, options));
  }

  /** The commit that a ref or revision names. */
  async resolve(ref: string): Promise<string | null> {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
    return (await this.read(args, { expect: [1] })).stdout.trim() || null;
  }

  /** As `resolve`, for a commit that must be there. */
  async commit(ref: string): Promise<string> {
    const sha = await this.resolve(ref);
    if (sha) return sha;
    throw new SkepError('not-found', `Skep's copy of the repository has no commit ${ref}.`);
  }

  async has(sha: string): Promise<boolean> {
    return (await this.resolve(sha)) !== null;
  }

  /** Whether `b` contains `a`. A commit contains itself. */
  async isAncestor(a: string, b: string): Promise<boolean> {
    const args = ['rev-list', '--count', '--max-count=1', '--end-of-options', `${b}..${a}`];
    return Number((await this.read(args)).stdout) === 0;
  }

  async mergeBase(a: string, b: string): Promise<string | null> {
    return (await this.read(['merge-base', '--end-of-options', a, b], { expect: [1] })).stdout.trim() || null;
  }

  async treeOf(sha: string): Promise<string> {
    return (await this.read(['rev-parse', '--verify', '--end-of-options', `${sha}^{tree}`])).stdout.trim();
  }

  async parentsOf(sha: string): Promise<string[]> {
    const { stdout } = await this.read(['rev-list', '--parents', '--max-count=1', '--end-of-options', sha]);
    return stdout.trim().split(' ').slice(1);
  }

  async sameTree(a: string, b: string): Promise<boolean> {
    const [first, second] = await Promise.all([this.treeOf(a), this.treeOf(b)]);
    return first === second;
  }

  async setRef(ref: string, sha: string): Promise<void> {
    await this.write(['update-ref', '--end-of-options', checkedRef(ref), sha]);
  }

  async deleteRef(ref: string): Promise<void> {
    await this.write(['update-ref', '-d', checkedRef(ref)]);
  }

  /** Sets `ref` to what another repository has at `remoteRef`, and returns that commit. */
  async fetch(remote: string, remoteRef: string, ref: string, options: GitOptions = {}): Promise<string> {
    const flags = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--update-shallow'];
    const refspec = `+${checkedRef(remoteRef)}:${checkedRef(ref)}`;
    // Progress is what tells a long transfer from a stalled one, and the verbose report is never empty,
    // which spares the 50 ms that simple-git waits after a silent command.
    await this.write(['fetch', '--progress', '--verbose', ...flags, '--', remote, refspec], {
      ...transferOptions(),
      ...options,
    });
    return this.commit(ref);
  }

  /** Sets `ref` to the bundle's HEAD, and returns that commit. */
  async importBundle(file: string, ref: string): Promise<string> {
    const { head, pack } = await readBundle(file);
    // `git fetch` checks a bundle's objects only from version 2.46 on, whatever fetch.fsckObjects says.
    await this.write(['index-pack', '--stdin', '--fix-thin', '--strict'], { input: pack });
    const sha = await this.commit(head);
    await this.setRef(ref, sha);
    return sha;
  }

  /** Oldest first. */
  async subjects(base: string, head: string): Promise<string[]> {
    const args = ['log', '-z', '--reverse', '--topo-order', '--format=%s', '--end-of-options'];
    return records((await this.read([...args, `${base}..${head}`])).stdout);
  }

  async readFile(sha: string, path: string): Promise<string | null> {
    const { stdout } = await this.read(['ls-tree', '-z', '--end-of-options', sha, path], {
      env: { GIT_LITERAL_PATHSPECS: '1' },
    });
    const [, blob, name] = /^100\d+ blob (\w+)\t([^\0]*)/.exec(stdout) ?? [];
    return blob && name === path ? (await this.read(['cat-file', 'blob', blob])).stdout : null;
  }

  /** The names at the top level, folders included. */
  async listFiles(sha: string): Promise<string[]> {
    return records((await this.read(['ls-tree', '-z', '--name-only', '--end-of-options', sha])).stdout);
  }

  /** Makes a repository with no refs, remote, hooks or files, in which any of the mirror's commits can be checked out. */
  async createClone(destination: string): Promise<void> {
    await this.#create();
    await mkdir(destination, { recursive: true });
    // Whatever is there may be an agent's, and git must not read an agent's settings outside the sandbox.
    if ((await readdir(destination)).length > 0) {
      throw new SkepError('refused', `Cannot make a workspace in ${destination}, which is not empty.`);
    }
    await git(destination, ['init', '--initial-branch=main'], { env: FORMATS });
    const gitDir = join(destination, '.git');
    await Promise.all(['hooks', 'info'].map((name) => mkdir(join(gitDir, name), { recursive: true })));
    await writeFile(join(gitDir, 'objects', 'info', 'alternates'), `${this.objects}\n`);
    const shallow = join(this.path, 'shallow');
    if (existsSync(shallow)) await copyFile(shallow, join(gitDir, 'shallow'));
  }

  async #create(): Promise<void> {
    // Written last, so that a creation that was cut short is taken up again.
    const attributes = join(this.path, 'info', 'attributes');
    if (existsSync(attributes)) return;
    await this.#inTurn(async () => {
      if (existsSync(attributes)) return;
      await mkdir(join(this.path, 'info'), { recursive: true });
      await this.#pastStaleLocks(['init', '--bare', '--initial-branch=main'], { env: FORMATS });
      await writeFile(attributes, NEUTRAL_ATTRIBUTES);
    });
  }

  async #pastStaleLocks(args: string[], options: GitOptions): Promise<GitResult> {
    try {
      return await git(this.path, args, this.#inside(options));
    } catch (error) {
      if (!(error instanceof GitError && /lock.*File exists/.test(error.words))) throw error;
      await clearStaleLocks(this.path);
      return git(this.path, args, this.#inside(options));
    }
  }

  /** Named outright, a damaged mirror cannot be mistaken for a folder of some repository around it. */
  #inside(options: GitOptions): GitOptions {
    return { ...options, env: { ...options.env, GIT_DIR: this.path } };
  }
}

function records(output: string): string[] {
  return output.split('\0').slice(0, -1);
}
