import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { GitConfig } from '../../git/environment.ts';
import { GitError } from '../../git/errors.ts';
import type { Mirror } from '../../git/mirror.ts';
import { branchRef } from '../../git/refs.ts';
import { git, ownerSettings, type GitOptions, type GitResult } from '../../git/runner.ts';
import { missingBranch } from '../failures.ts';
import { ForgeError } from '../forge.ts';

interface Location {
  /** The git folder that all the worktrees share. */
  commonDir: string;
  bare: boolean;
  config: GitConfig;
}

/** The owner's settings that decide whether git will use a folder, and what a clean checkout looks like. */
const CHECKOUT_KEYS = /^(safe\.directory|core\.(autocrlf|eol|symlinks|longpaths|excludesfile))$/;
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];
const DEFAULT_BRANCH_KEY = 'skep.defaultBranch';

/** Reads the owner's repository. Nothing here changes it. */
export class OwnerRepository {
  readonly path: string;
  readonly #mirror: Mirror;
  readonly #tips = new Map<string, { fingerprint: string; sha: string | null }>();
  #location: Location | null = null;

  constructor(path: string, mirror: Mirror) {
    this.path = path;
    this.#mirror = mirror;
  }

  async locate(): Promise<Location> {
    if (!existsSync(this.path)) {
      throw new ForgeError(
        'missing',
        `The folder ${this.path} does not exist. If it has moved, add it again.`,
      );
    }
    if (!this.#location || !existsSync(this.#location.commonDir)) this.#location = await this.#discover();
    return this.#location;
  }

  async git(args: string[], options: GitOptions = {}, worktree = this.path): Promise<GitResult> {
    const { config } = await this.locate();
    return git(worktree, args, { ...options, config: { ...config, ...options.config } });
  }

  async branches(): Promise<string[]> {
    const { stdout } = await this.git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']);
    return stdout.split('\n').filter(Boolean);
  }

  /** Chosen once and remembered, since a checkout's HEAD only says what the owner is working on today. */
  async defaultBranch(): Promise<string> {
    const branches = await this.branches();
    if (branches.length === 0) {
      throw new ForgeError(
        'rejected',
        `The repository ${this.path} is empty. Make a first commit on a branch.`,
      );
    }
    const current = await this.#pointsTo('HEAD', 'refs/heads/');
    if ((await this.locate()).bare && branches.includes(current)) return current;
    const remembered = (
      await this.#mirror.read(['config', DEFAULT_BRANCH_KEY], { expect: [1] })
    ).stdout.trim();
    if (branches.includes(remembered)) return remembered;

    const candidates = [
      await this.#pointsTo('refs/remotes/origin/HEAD', 'refs/remotes/origin/'),
      ...USUAL_DEFAULTS.filter((name) => name === current),
      ...USUAL_DEFAULTS,
      current,
    ];
    const chosen = candidates.find((name) => branches.includes(name)) ?? branches[0]!;
    await this.#mirror.write(['config', DEFAULT_BRANCH_KEY, chosen]);
    return chosen;
  }

  /** Brings the branch into the mirror. */
  async fetch(branch: string): Promise<string> {
    const { commonDir, config } = await this.locate();
    // The serving side of a fetch takes safe.directory only from the owner's own files.
    const options = { ownerConfig: 'safe.directory' in config, config: { 'protocol.file.allow': 'always' } };
    try {
      return await this.#mirror.fetch(commonDir, branchRef(branch), branchRef(branch), options);
    } catch (error) {
      if (!(await this.branches()).includes(branch)) throw missingBranch(this.path, branch);
      throw error;
    }
  }

  /** As `fetch`, but null for a branch that is gone, and with no git process while the branch stays still. */
  async tip(branch: string): Promise<string | null> {
    const fingerprint = await this.#fingerprint(branch);
    const known = this.#tips.get(branch);
    if (known?.fingerprint === fingerprint) return known.sha;
    const sha = await this.fetch(branch).catch((error: unknown) => {
      if (error instanceof ForgeError && error.failure === 'missing') return null;
      throw error;
    });
    this.#tips.set(branch, { fingerprint, sha });
    return sha;
  }

  /** Covers the three places where git may keep a branch. It replaces the shared files rather than editing them. */
  async #fingerprint(branch: string): Promise<string> {
    const { commonDir } = await this.locate();
    const loose = await readFile(join(commonDir, branchRef(branch)), 'utf8').catch(() => null);
    const shared = await Promise.all(
      ['packed-refs', 'reftable/tables.list'].map((name) => stat(join(commonDir, name)).catch(() => null)),
    );
    return JSON.stringify([loose, ...shared.map((file) => file && [file.ino, file.size, file.ctimeMs])]);
  }

  async #pointsTo(ref: string, prefix: string): Promise<string> {
    const { stdout } = await this.git(['symbolic-ref', '--quiet', ref], { expect: [1] });
    return stdout.trim().slice(prefix.length);
  }

  async #discover(): Promise<Location> {
    const notRepository = new ForgeError(
      'missing',
      `${this.path} is not a git repository. Choose the top folder of one, or run "git init" there and commit.`,
    );
    if (!(await stat(this.path)).isDirectory()) throw notRepository;
    const config = await ownerSettings(CHECKOUT_KEYS, this.path);
    const args = [
      'rev-parse',
      '--is-bare-repository',
      '--show-object-format',
      '--git-common-dir',
      '--show-cdup',
    ];
    const { stdout } = await git(this.path, args, { config }).catch((error: unknown) => {
      throw error instanceof GitError && /not a git repository/.test(error.words) ? notRepository : error;
    });
    const [bare, format, commonDir = '', toTop] = stdout.split('\n');
    const here = await realpath(this.path);
    if (toTop) {
      throw new ForgeError(
        'missing',
        `${this.path} is inside the repository ${resolve(here, toTop)}. Add that folder instead.`,
      );
    }
    if (format !== 'sha1') {
      throw new ForgeError(
        'rejected',
        `${this.path} names its commits by ${format}, and Skep reads only SHA-1 repositories.`,
      );
    }
    return { commonDir: resolve(here, commonDir), bare: bare === 'true', config };
  }
}
