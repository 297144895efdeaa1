import { GitError, gitWords } from '../git/errors.ts';
import { httpConfig } from '../git/http-remote.ts';
import type { Mirror } from '../git/mirror.ts';
import { branchRef } from '../git/refs.ts';
import type { GitOptions } from '../git/runner.ts';
import { asForgeError, divergedBranch, missingBranch } from './failures.ts';
import { ForgeError } from './forge.ts';
import { writeAccessTo } from './refusal.ts';

/** What differs between the forges that serve git over HTTP. */
export interface GitHost {
  /** The repository's present name. */
  repo(): string;
  /** The address comes from the settings, since the server's own clone address may not work from here. */
  address(): Promise<{ url: string; authorization: string }>;
  /** Git says little about why it failed. This asks the API, which names a bad token, a missing repository or a rename. */
  diagnose(): Promise<unknown>;
  /** The head that the API reports, with its branch while that is open and in this repository. */
  pullHead(number: number): Promise<{ sha: string; branch: string | null }>;
  /** What the token needs for git, as a sentence. */
  accessRemedy: string;
  /** So that the next try has what has been granted since. */
  forgetToken?(): void;
  /** A refused push that the forge has a better account of. */
  explainRefusal?(words: string): ForgeError | null;
}

const NO_SUCH_REF = /couldn't find remote ref/;
const DENIED = /error: 40[13]|could not read Username|Authentication failed/;

/** Git traffic between the mirror and the repository. */
export class GitTraffic {
  readonly #host: GitHost;
  readonly #mirror: Mirror;

  constructor(host: GitHost, mirror: Mirror) {
    this.#host = host;
    this.#mirror = mirror;
  }

  fetchBranch(branch: string): Promise<string> {
    return this.#withRemote(async (url, options) => {
      try {
        return await this.#mirror.fetch(url, branchRef(branch), branchRef(branch), options);
      } catch (error) {
        if (!(error instanceof GitError && NO_SUCH_REF.test(error.words))) throw error;
        await this.#host.diagnose();
        throw missingBranch(this.#host.repo(), branch);
      }
    });
  }

  async fetchPull(number: number): Promise<string> {
    const head = await this.#host.pullHead(number);
    const ref = `refs/pull/${number}/head`;
    return this.#withRemote(async (url, options) => {
      const sha = await this.#mirror.fetch(url, ref, ref, options);
      // Forges move that ref from a queue, some time after the push.
      if (sha === head.sha || head.branch === null) return sha;
      return this.#mirror.fetch(url, branchRef(head.branch), ref, options);
    });
  }

  async push(branch: string, sha: string): Promise<void> {
    const refused = await this.#push(async () => [`${await this.#mirror.commit(sha)}:${branchRef(branch)}`]);
    if (refused === null) return;
    if (!/\((non-fast-forward|fetch first)\)/.test(refused)) throw this.#declined(branch, refused);
    const pushedBefore = await this.#mirror.isAncestor(sha, await this.fetchBranch(branch));
    if (!pushedBefore) throw divergedBranch(branch);
  }

  async deleteBranch(branch: string, sha: string): Promise<void> {
    const refused = await this.#push(async () => [
      `--force-with-lease=${branchRef(branch)}:${sha}`,
      `:${branchRef(branch)}`,
    ]);
    if (refused !== null && !refused.includes('(stale info)')) throw this.#declined(branch, refused);
  }

  /** Null when the ref was updated, or else why not. */
  #push(refspec: () => Promise<string[]>): Promise<string | null> {
    return this.#withRemote(async (url, options) => {
      const args = ['push', '--porcelain', '--progress', url, ...(await refspec())];
      const { code, stdout, stderr } = await this.#mirror.read(args, { ...options, expect: [1] });
      if (code === 0) return null;
      const verdict = /^!\t.*\t(\[(?:remote )?rejected\].*)$/m.exec(stdout)?.[1];
      if (!verdict) throw new GitError('push', gitWords(stderr));
      return `${verdict} ${gitWords(stderr.match(/^remote: .*/gm)?.join('\n') ?? '')}`.trim();
    });
  }

  #declined(branch: string, why: string): ForgeError {
    this.#host.forgetToken?.();
    return (
      this.#host.explainRefusal?.(why) ??
      new ForgeError('rejected', `${this.#host.repo()} refused the push to ${branch}: ${why}`)
    );
  }

  async #withRemote<Result>(work: (url: string, options: GitOptions) => Promise<Result>): Promise<Result> {
    const host = this.#host;
    const name = host.repo();
    const { url, authorization } = await host.address();
    try {
      return await work(url, { config: await httpConfig(url, authorization) });
    } catch (error) {
      if (!(error instanceof GitError)) throw asForgeError(error, 'unreachable');
      await host.diagnose();
      if (host.repo() !== name) return this.#withRemote(work);
      if (!DENIED.test(error.words)) throw asForgeError(error, 'unreachable');
      host.forgetToken?.();
      throw new ForgeError(
        'unauthorized',
        `${new URL(url).origin} denied git access to ${name}. ${host.accessRemedy} Git said: ${error.words}`,
        { lacks: writeAccessTo(name) },
      );
    }
  }
}
