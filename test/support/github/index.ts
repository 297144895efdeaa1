// A stateful stand-in for GitHub, at the addresses of Enterprise Server: REST below /api/v3, GraphQL at
// /api/graphql and git at /OWNER/NAME.git. It follows GitHub's documentation and has not been compared with the real
// site, so the wording of errors is a best guess.
//
// It runs in the test's own process, so a synchronous git command aimed at it would wait for ever.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Files } from '../git.ts';
import { accountVerbs } from './account-verbs.ts';
import { installHooks } from './git-http.ts';
import type { Account, RepoSettings } from './model.ts';
import { Quota, type Resource } from './quota.ts';
import { repoVerbs, type Api } from './repo-verbs.ts';
import { createListener, type Fault, type LoggedRequest } from './server.ts';
import { World, type Switches } from './world.ts';

export type { Account, Fault, LoggedRequest };
export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
export type GitHubRepo = Awaited<ReturnType<GitHub['createRepo']>>;

export const BOT = 'dependabot[bot]';

const SWITCHES: Switches = {
  check: true,
  mergeAsync: true,
  rateLimits: true,
  secondaryLimits: false,
  holdBackground: false,
  pageSize: 100,
  deviceInterval: 5,
};

const SETTINGS: Omit<RepoSettings, 'defaultBranch'> = {
  private: false,
  description: null,
  methods: ['merge', 'squash', 'rebase'],
  freePlan: false,
  archived: false,
  hasIssues: true,
  deleteBranchOnMerge: false,
};

/** Call `stop` at the end: it throws if a request or a reply broke GitHub's contract. */
export async function startGitHub({
  now = () => Date.now(),
  ...switches
}: { now?: () => number } & Partial<Switches> = {}) {
  const world = new World(mkdtempSync(join(tmpdir(), 'skep-github-')), now, { ...SWITCHES, ...switches });
  const quota = new Quota(world);
  const requests: LoggedRequest[] = [];
  const faults: Fault[] = [];
  // Idle connections stay open, since closing one can race with a client that is about to reuse it.
  const server = createServer({ keepAliveTimeout: 0 }, createListener(world, quota, requests, faults));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  installHooks(world);
  const removeFolder = () => rmSync(world.folder, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', removeFolder);

  for (const login of ['maintainer', 'collaborator', 'outsider', BOT]) world.user(login);
  const { mintToken, verbs } = accountVerbs(world);
  const token = mintToken();
  const maintainer = world.tokens.get(token)!;
  const tokens = new Map<Account, string>();
  let repoCount = 0;

  const api: Api = async (method, path, body, as = 'maintainer') => {
    if (!tokens.has(as)) tokens.set(as, mintToken(as));
    const response = await fetch(`${world.api}${path}`, {
      method,
      headers: { authorization: `token ${tokens.get(as)}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : null;
  };

  return {
    url: world.url,
    /** A classic token of "maintainer", with the scopes `repo` and `workflow`. */
    token,
    /** A real request below /api/v3, logged and charged. It throws on an error status. */
    api,
    ...verbs,

    /** An owner who has no account is an organisation of the maintainer's. Null `files` leave it empty. */
    async createRepo(
      options: { name?: string; files?: Files | null; branch?: string } & Partial<typeof SETTINGS> = {},
    ) {
      const {
        name = `acme/project-${++repoCount}`,
        files = { 'README.md': '# Test\n' },
        branch = 'main',
        ...settings
      } = options;
      const [owner = '', shortName = ''] = name.split('/');
      const repo = world.addRepo(world.user(owner, 'Organization'), shortName, {
        ...SETTINGS,
        ...settings,
        defaultBranch: branch,
      });
      if (owner !== 'collaborator') repo.roles.set(world.user('collaborator'), 'write');
      const made = repoVerbs(world, repo, api);
      if (files) await made.commit(branch, files, 'Start the project');
      return made;
    },

    /** Every request, in order of arrival. A test may empty it. */
    requests,
    /** What broke the contract. A test that expects some takes them out. */
    violations: world.violations,
    /** These may be changed at any time. */
    switches: world.switches,
    runBackground: () => world.runBackground(),
    /** How many times git has been started. */
    gitProcesses: () => [...world.repos.values()].reduce((sum, { git }) => sum + git.processes, 0),

    /** Returns a function that takes the fault away again. */
    inject(fault: Fault): () => void {
      const own = { ...fault };
      faults.push(own);
      return () => void (own.times = 0);
    },

    now: () => world.clock(),
    /** Stops the clock at this time. */
    setTime: (time: number) => void (world.clock = () => time),
    advance(milliseconds: number): void {
      const before = world.clock;
      world.clock = () => before() + milliseconds;
    },

    /** The maintainer's allowance. `reset` is in seconds, as in GitHub's headers. */
    quota: (resource: Resource = 'core') => quota.read(maintainer, resource),
    /** As if another program had spent the rest. `resetIn` is in seconds. */
    setQuota({
      remaining,
      resetIn,
      resource = 'core',
    }: {
      remaining: number;
      resetIn?: number;
      resource?: Resource;
    }): void {
      const window = quota.window(maintainer, resource);
      window.used = window.limit - remaining;
      if (resetIn !== undefined) window.reset = world.now() / 1000 + resetIn;
    },
    /** Refuses every API request for this long, by the stand-in's clock. */
    secondaryLimit: ({ seconds = 60, status = 403, retryAfter = true } = {}) =>
      quota.block(seconds, status, retryAfter),

    async stop(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      process.off('exit', removeFolder);
      removeFolder();
      const violations = [...new Set(world.violations.splice(0))];
      if (violations.length) throw new Error(`GitHub's contract was broken:\n${violations.join('\n')}`);
    },
  };
}
