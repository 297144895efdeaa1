import { SkepError } from '../contract/errors.ts';
import type { ForgeSettings } from '../contract/settings.ts';
import type { Credential } from '../forge/server.ts';
import type { Keychain } from '../host.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { ghToken } from './gh.ts';
import type { GitHubApp } from './github-app.ts';
import { tokenInVariable } from './token.ts';
import { Vault } from './vault.ts';

type GitHubSettings = Extract<ForgeSettings, { kind: 'github' }>;

interface Parts {
  ledger: Pick<Ledger, 'store'>;
  keychain: Keychain | undefined;
  ownerEnv: () => Promise<NodeJS.ProcessEnv>;
}

/** Turns a forge's settings into its credential. Nothing is read until a token is asked for. */
export class Credentials {
  readonly vault: Vault;
  readonly #ownerEnv: Parts['ownerEnv'];
  readonly #ghTokens = new Map<string, Promise<string>>();
  readonly #known = new Set<string>();

  constructor({ ledger, keychain, ownerEnv }: Parts) {
    this.vault = new Vault(ledger.store, keychain);
    this.#ownerEnv = ownerEnv;
  }

  /** `candidate` stands in for the stored secret, so that a sign-in can be tried before it is saved. */
  of(settings: ForgeSettings, candidate?: string): Credential {
    const { url, token_env: variable } = settings;
    if (variable) return this.#plain(variable, async () => tokenInVariable(await this.#ownerEnv(), variable));
    if (settings.auth === 'app') return this.#app(settings, candidate);
    if (settings.auth === 'gh') {
      return { ...this.#plain('the gh command', () => this.#ghToken(url)), forget: () => this.forget(url) };
    }
    if (candidate) return this.#plain('this sign-in', () => Promise.resolve(candidate));
    return this.#plain('the keychain', () => this.vault.read(url, 'token'));
  }

  /** Every secret that has been in memory, also after a sign-out, which does not revoke it. */
  known(): string[] {
    return [...this.#known];
  }

  /** Makes the next request to this server ask gh again. */
  forget(url: string): void {
    this.#ghTokens.delete(url);
  }

  readonly #remember = (secret: string): string => {
    // A short one is a slip of the hand, and would be found in every diff.
    if (secret.length >= 12) this.#known.add(secret);
    return secret;
  };

  #plain(source: string, read: () => Promise<string>): Credential {
    return { source, token: async () => this.#remember(await read()), forget: () => undefined };
  }

  #ghToken(url: string): Promise<string> {
    let token = this.#ghTokens.get(url);
    if (!token) {
      token = this.#ownerEnv().then((env) => ghToken(url, env));
      this.#ghTokens.set(url, token);
      token.catch(() => this.forget(url));
    }
    return token;
  }

  #app(settings: GitHubSettings, candidate: string | undefined): Credential {
    let current: { key: string; app: GitHubApp } | undefined;
    const app = async (): Promise<GitHubApp> => {
      const key = candidate ?? (await this.#appKey(settings));
      const { GitHubApp } = await import('./github-app.ts');
      if (current?.key !== key) current = { key, app: new GitHubApp(settings, key, this.#remember) };
      return current.app;
    };
    return {
      source: 'the GitHub App',
      token: async (repo) => (await app()).token(repo),
      forget: () => (current = undefined),
      app: {
        login: async () => (await app()).login(),
        permissions: async (repo) => (await app()).permissions(repo),
        installationTokens: async () => (await app()).installationTokens(),
      },
    };
  }

  async #appKey({ url, app_key_env: variable }: GitHubSettings): Promise<string> {
    if (!variable) return this.vault.read(url, 'app-key');
    const key = (await this.#ownerEnv())[variable];
    if (key?.trim()) return key;
    throw new SkepError(
      'invalid',
      `The environment variable ${variable} is not set. Put the App's private key in it and start Skep again.`,
    );
  }
}
