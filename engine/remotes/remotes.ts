import { join, resolve } from 'node:path';
import { expandTilde, type Home } from '../config/home.ts';
import { SkepError } from '../contract/errors.ts';
import type { ForgeSettings, RepoSettings } from '../contract/settings.ts';
import type { Forge } from '../forge/forge.ts';
import { createGiteaForge } from '../forge/gitea/index.ts';
import { createLocalForge } from '../forge/local/index.ts';
import { Mirror } from '../git/mirror.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { settingsOfRepo } from '../ledger/lookup.ts';
import type { Repo } from '../store/tables/repos.ts';
import { Remote } from './remote.ts';

/** Where a repository is. `server` is undefined on the local forge. */
export interface Address {
  repo: Pick<RepoSettings, 'name' | 'forge' | 'path'>;
  server: Pick<ForgeSettings, 'kind' | 'url' | 'token_env'> | undefined;
}

export function locationOf({ repo, server }: Address): string {
  return server ? `${server.url}/${repo.name}` : resolve(expandTilde(repo.path ?? ''));
}

/** Connects each repository to its forge, following the settings. */
export class Remotes {
  readonly #ledger: Ledger;
  readonly #home: Home;
  readonly #ownerEnv: () => Promise<NodeJS.ProcessEnv>;
  readonly #remotes = new Map<number, { address: string; remote: Remote }>();
  readonly #mirrors = new Map<string, Mirror>();

  constructor(ledger: Ledger, home: Home, ownerEnv: () => Promise<NodeJS.ProcessEnv>) {
    this.#ledger = ledger;
    this.#home = home;
    this.#ownerEnv = ownerEnv;
  }

  of(repo: Repo): Remote {
    const { name, forge, path } = settingsOfRepo(this.#ledger, repo);
    const address = { repo: { name, forge, path }, server: this.#ledger.settings.current.forges[forge] };
    let known = this.#remotes.get(repo.id);
    if (known?.address !== JSON.stringify(address)) {
      const remote = new Remote(this.#ledger, repo.id, this.connect(address, repo.id));
      known = { address: JSON.stringify(address), remote };
      this.#remotes.set(repo.id, known);
    }
    return known.remote;
  }

  /** Also for a repository that has left the settings, since its runs' commits are there. */
  mirrorOf({ forge, name }: { forge: string; name: string }): Mirror {
    const path = join(this.#home.mirrors, forge, `${name.toLowerCase()}.git`);
    if (!this.#mirrors.has(path)) this.#mirrors.set(path, new Mirror(path));
    return this.#mirrors.get(path)!;
  }

  /** A repository that is only being looked at has no id. */
  connect(address: Address, repoId = 0): { forge: Forge; mirror: Mirror } {
    const { repo, server } = address;
    const { store, now } = this.#ledger;
    const mirror = this.mirrorOf(repo);
    if (!server)
      return { mirror, forge: createLocalForge({ store, now, repoId, mirror, path: locationOf(address) }) };
    const token = (): Promise<string> => this.#token(server.token_env);
    return {
      mirror,
      forge: createGiteaForge({
        url: server.url,
        token,
        tokenSource: server.token_env,
        repo: repo.name,
        mirror,
      }),
    };
  }

  async #token(variable: string): Promise<string> {
    const token = (await this.#ownerEnv())[variable]?.trim();
    if (token && /^[!-~]+$/.test(token)) return token;
    const cause = token ? 'holds spaces or other characters that no token has' : 'is not set';
    throw new SkepError(
      'invalid',
      `The environment variable ${variable} ${cause}. Put the forge's access token in it and start Skep again.`,
    );
  }
}
