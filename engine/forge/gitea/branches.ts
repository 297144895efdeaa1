import { GitError, gitWords } from '../../git/errors.ts';
import { httpConfig } from '../../git/http-remote.ts';
import type { Mirror } from '../../git/mirror.ts';
import { branchRef } from '../../git/refs.ts';
import type { GitOptions } from '../../git/runner.ts';
import { asForgeError, divergedBranch, missingBranch } from '../failures.ts';
import { ForgeError } from '../forge.ts';
import type { GiteaClient } from './client.ts';
import { readPull, readRepository } from './items.ts';
import { anything } from './replies.ts';

const NO_SUCH_REF = /couldn't find remote ref/;

/** Git traffic between the mirror and the repository. */
export class GiteaBranches {
  readonly #client: GiteaClient;
  readonly #mirror: Mirror;

  constructor(client: GiteaClient, mirror: Mirror) {
    this.#client = client;
    this.#mirror = mirror;
  }

  fetchBranch(branch: string): Promise<string> {
    return this.#withRemote(async (url, options) => {
      try {
        return await this.#mirror.fetch(url, branchRef(branch), branchRef(branch), options);
      } catch (error) {
        if (!(error instanceof GitError && NO_SUCH_REF.test(error.words))) throw error;
        await readRepository(this.#client);
        throw missingBranch(this.#client.repo, branch);
      }
    });
  }

  async fetchPull(number: number): Promise<string> {
    const { head, base, state } = await readPull(this.#client, number);
    const ref = `refs/pull/${number}/head`;
    return this.#withRemote(async (url, options) => {
      const sha = await this.#mirror.fetch(url, ref, ref, options);
      // Gitea moves that ref from a queue, some time after the push.
      const lagging = sha !== head.sha && state === 'open' && head.repo_id === base.repo_id;
      return lagging ? this.#mirror.fetch(url, branchRef(head.label), ref, options) : sha;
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
    return new ForgeError('rejected', `${this.#client.repo} refused the push to ${branch}: ${why}`);
  }

  /** The address comes from the settings, since the server's own clone address may not work from here. */
  async #withRemote<Result>(work: (url: string, options: GitOptions) => Promise<Result>): Promise<Result> {
    const client = this.#client;
    const name = client.repo;
    const url = `${client.server.url}/${client.repoPath}.git`;
    // Gitea holds git to the token's scopes only when the token comes as a password.
    const authorization = `Basic ${btoa(`skep:${await client.token()}`)}`;
    try {
      return await work(url, { config: await httpConfig(url, authorization) });
    } catch (error) {
      if (!(error instanceof GitError)) throw asForgeError(error, 'unreachable');
      // Git says little about why. The API names a bad token, a missing repository or a rename.
      await client.request('GET', '~', anything);
      if (client.repo !== name) return this.#withRemote(work);
      if (!/error: 40[13]|could not read Username|Authentication failed/.test(error.words)) {
        throw asForgeError(error, 'unreachable');
      }
      throw new ForgeError(
        'unauthorized',
        `${client.server.url} denied git access to ${name}. The token in ${client.server.tokenSource} needs the write:repository scope, and its account needs write access. Git said: ${error.words}`,
      );
    }
  }
}
