import type { ForgeSettings } from '../contract/settings.ts';
import type { Mirror } from '../git/mirror.ts';
import type { Store } from '../store/store.ts';
import type { Forge } from './forge.ts';

/** How Skep proves who it is. Its errors are SkepErrors that name the remedy, and pass through a forge unchanged. */
export interface Credential {
  /** For messages, completing "The token from …": `GITHUB_TOKEN`, `the gh command`, `the keychain`. */
  source: string;
  /** A GitHub App has a token per installation, so it is told the repository when there is one. */
  token(repo: string | null): Promise<string>;
  /** The forge refused the token, so the next call should not answer from memory. */
  forget(): void;
  /** Only a GitHub App, whose tokens cannot ask who they are, what they may do or where else it is installed. */
  app?: {
    /** Such as `my-app[bot]`. */
    login(): Promise<string>;
    /** Such as `{ contents: 'write' }`. */
    permissions(repo: string | null): Promise<Record<string, string>>;
    /** One token for each installation. */
    installationTokens(): Promise<string[]>;
  };
}

export interface Account {
  login: string;
  /** What the token is known to lack. An `optional` one blocks only some work, such as changing workflows. */
  missing: { permission: string; optional: boolean; remedy: string }[];
}

export interface RepoChoice {
  name: string;
  private: boolean;
  description: string;
}

/** One server, shared by its repositories because they share its allowance. */
export interface ForgeServer {
  open(repo: string, mirror: Mirror): Forge;
  account(): Promise<Account>;
  /** Those that the account can push to, most recently changed first. */
  repositories(): Promise<RepoChoice[]>;
}

export interface ServerOptions {
  /** Its key in the settings, under which its quota and cached replies are stored. */
  forge: string;
  settings: ForgeSettings;
  credential: Credential;
  store: Store;
  now: () => number;
}
