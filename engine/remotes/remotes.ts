import { join, resolve } from 'node:path';
import { and, eq } from 'drizzle-orm';
import { expandTilde, type Home } from '../config/home.ts';
import type { ForgeSettings, RepoSettings } from '../contract/settings.ts';
import type { Credentials } from '../credentials/credentials.ts';
import { connectServer } from '../forge/connect.ts';
import type { Forge } from '../forge/forge.ts';
import { createLocalForge } from '../forge/local/index.ts';
import type { ForgeServer } from '../forge/server.ts';
import { Mirror } from '../git/mirror.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { settingsOfRepo } from '../ledger/lookup.ts';
import { repos, type Repo } from '../store/tables/repos.ts';
import { Remote } from './remote.ts';

/** Where a repository is. `server` is undefined on the local forge. */
export interface Address {
  repo: Pick<RepoSettings, 'name' | 'forge' | 'path'>;
  server: ForgeSettings | undefined;
}

export function locationOf({ repo, server }: Address): string {
  return server ? `${server.url}/${repo.name}` : resolve(expandTilde(repo.path ?? ''));
}

/** Where a new repository's mirror goes, below `mirrors`. It is never shared with an earlier holder of the name. */
export function freeMirrorName({ db }: Ledger, { forge, name }: { forge: string; name: string }): string {
  const taken = db
    .select({ mirror: repos.mirror })
    .from(repos)
    .all()
    .map(({ mirror }) => mirror);
  const plain = `${forge}/${name.toLowerCase()}`;
  return taken.includes(`${plain}.git`) ? `${plain}@${taken.length}.git` : `${plain}.git`;
}

/** Connects each repository to its forge, following the settings. */
export class Remotes {
  readonly #ledger: Ledger;
  readonly #home: Home;
  readonly #credentials: Credentials;
  readonly #servers = new Map<string, { settings: string; server: ForgeServer }>();
  readonly #remotes = new Map<number, { address: string; remote: Remote }>();
  readonly #mirrors = new Map<string, Mirror>();

  constructor(ledger: Ledger, home: Home, credentials: Credentials) {
    this.#ledger = ledger;
    this.#home = home;
    this.#credentials = credentials;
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

  server(forge: string, settings: ForgeSettings): ForgeServer {
    let known = this.#servers.get(forge);
    if (known?.settings !== JSON.stringify(settings)) {
      const { store, now } = this.#ledger;
      const server = connectServer({
        forge,
        settings,
        store,
        now,
        credential: this.#credentials.of(settings),
      });
      known = { settings: JSON.stringify(settings), server };
      this.#servers.set(forge, known);
    }
    return known.server;
  }

  /** Also for a repository that has left the settings, since its runs' commits are there, or is not in them yet. */
  mirrorOf(repo: { forge: string; name: string; mirror?: string }): Mirror {
    const stored = (): Repo | undefined =>
      this.#ledger.db
        .select()
        .from(repos)
        .where(and(eq(repos.key, repo.name.toLowerCase()), eq(repos.forge, repo.forge)))
        .get();
    const path = join(
      this.#home.mirrors,
      repo.mirror ?? stored()?.mirror ?? freeMirrorName(this.#ledger, repo),
    );
    if (!this.#mirrors.has(path)) this.#mirrors.set(path, new Mirror(path));
    return this.#mirrors.get(path)!;
  }

  /** A repository that is only being looked at has no id. */
  connect(address: Address, repoId = 0): { forge: Forge; mirror: Mirror } {
    const { repo, server } = address;
    const { store, now } = this.#ledger;
    const mirror = this.mirrorOf(repo);
    const forge = server
      ? this.server(repo.forge, server).open(repo.name, mirror)
      : createLocalForge({ store, now, repoId, mirror, path: locationOf(address) });
    return { mirror, forge };
  }
}
