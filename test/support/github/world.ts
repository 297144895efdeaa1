import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Bare } from './bare.ts';
import {
  fullName,
  type App,
  type Pull,
  type Repo,
  type RepoSettings,
  type Token,
  type User,
} from './model.ts';

export interface Switches {
  /** Whether requests and replies are checked against GitHub's OpenAPI description. */
  check: boolean;
  /** Enterprise Server lacks `merge-async`. */
  mergeAsync: boolean;
  /** Enterprise Server has no limits unless they are switched on: no headers, and 404 from /rate_limit. */
  rateLimits: boolean;
  /** Whether the documented limits per minute, on points and on new content, are enforced. */
  secondaryLimits: boolean;
  /** Keeps what a 202 accepted (`merge-async`, `update-branch`) waiting until `runBackground`. */
  holdBackground: boolean;
  /** The most rows that one REST page may hold. */
  pageSize: number;
  /** Seconds between polls of the device flow. */
  deviceInterval: number;
}

export interface DeviceCode {
  deviceCode: string;
  userCode: string;
  clientId: string;
  scopes: string[];
  expiresAt: number;
  interval: number;
  polledAt: number;
  slowDown: boolean;
  answer: User | 'denied' | null;
}

export interface MergeRequest {
  pull: Pull;
  pending: object;
  result: object | null;
  polled: boolean;
  at: number;
}

const PREFIXES = { classic: 'ghp', oauth: 'gho', 'fine-grained': 'github_pat', app: 'ghs' };

/** All that the server knows. */
export class World {
  url = '';
  readonly folder: string;
  readonly switches: Switches;
  clock: () => number;
  readonly users = new Map<string, User>();
  readonly tokens = new Map<string, Token>();
  readonly repos = new Map<number, Repo>();
  /** Present and former names, in lower case. */
  readonly names = new Map<string, Repo>();
  readonly apps: App[] = [];
  /** Client ids, and whether each has the device flow switched on. */
  readonly oauthApps = new Map<string, boolean>();
  readonly deviceCodes: DeviceCode[] = [];
  readonly mergeRequests = new Map<string, MergeRequest>();
  readonly background: (() => void)[] = [];
  readonly violations: string[] = [];
  // Far from any issue number, so that mixing the two up fails.
  #lastId = 1_000_000;

  constructor(folder: string, clock: () => number, switches: Switches) {
    this.folder = folder;
    this.clock = clock;
    this.switches = switches;
  }

  get api(): string {
    return `${this.url}/api/v3`;
  }

  /** GitHub keeps whole seconds. */
  now = () => Math.floor(this.clock() / 1000) * 1000;
  nextId = () => ++this.#lastId;
  sign = (user: User) => ({ login: user.login, at: this.now() });
  named = (name: string) => this.names.get(name.toLowerCase());

  /** Makes the account on first mention. */
  user(login: string, type: User['type'] = login.endsWith('[bot]') ? 'Bot' : 'User'): User {
    const key = login.toLowerCase();
    if (!this.users.has(key)) this.users.set(key, { id: this.nextId(), login, type });
    return this.users.get(key)!;
  }

  addToken(user: User, details: Pick<Token, 'kind'> & Partial<Token>): Token {
    const token: Token = {
      secret: `${PREFIXES[details.kind]}_${randomBytes(18).toString('hex')}`,
      user,
      scopes: [],
      permissions: {},
      reaches: () => true,
      expiresAt: Infinity,
      payer: user.login,
      ...details,
    };
    this.tokens.set(token.secret, token);
    return token;
  }

  addRepo(owner: User, name: string, settings: RepoSettings, parent: Repo | null = null): Repo {
    const id = this.nextId();
    const repo: Repo = {
      ...settings,
      id,
      owner,
      name,
      parent,
      git: new Bare(join(this.folder, `${id}.git`), settings.defaultBranch, parent?.git),
      roles: new Map([[owner.type === 'Organization' ? this.user('maintainer') : owner, 'admin']]),
      items: new Map(),
      departed: new Map(),
      lastNumber: 0,
      labels: [],
      statuses: [],
      checkRuns: [],
      workflowRuns: [],
      uploads: new Map(),
      protections: [],
      rulesets: [],
      queue: [],
      createdAt: this.now(),
      pushedAt: this.now(),
    };
    this.repos.set(id, repo);
    this.names.set(fullName(repo).toLowerCase(), repo);
    return repo;
  }

  runBackground(): void {
    for (const job of this.background.splice(0)) job();
  }
}
