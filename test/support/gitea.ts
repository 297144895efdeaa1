import { randomUUID } from 'node:crypto';
import { PASSWORD, startGiteaServer, type GiteaSettings } from './gitea-server.ts';
import { createRepository, type Files } from './git.ts';
import { until } from './skep.ts';

export { giteaSkipReason } from './gitea-server.ts';

/** "collaborator" may write to every repository made here. "outsider" may only read the public ones. */
export type Account = 'maintainer' | 'collaborator' | 'outsider' | (string & {});

/** The parts of Gitea's own issue and pull request rows that tests look at. */
export interface GiteaItem {
  number: number;
  title: string;
  body: string;
  state: 'open' | 'closed';
  user: { login: string };
  labels: { id: number; name: string }[];
}

export interface GiteaPull extends GiteaItem {
  merged: boolean;
  mergeable: boolean;
  head: { label: string; sha: string };
  base: { label: string };
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;
export type GiteaRepo = Awaited<ReturnType<Gitea['createRepo']>>;

/** A real Gitea on loopback. Ask `giteaSkipReason` first, and call `stop` at the end. */
export async function startGitea(settings: GiteaSettings = {}) {
  const { url, token, stop } = await startGiteaServer(settings);
  const accounts = new Map<Account, Promise<unknown>>([['maintainer', Promise.resolve()]]);
  const tokens = new Map<Account, string>([['maintainer', token]]);
  const owners = new Map<string, Promise<unknown>>();
  let repoCount = 0;

  async function send<Reply>(method: string, path: string, body: unknown, authorization: string) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return (text ? JSON.parse(text) : null) as Reply;
  }

  /** A raw call below /api/v1. It throws on an error status. */
  async function api<Reply = unknown>(
    method: string,
    path: string,
    body?: unknown,
    as: Account = 'maintainer',
  ): Promise<Reply> {
    if (!tokens.has(as)) tokens.set(as, await createToken(as));
    return send<Reply>(method, path, body, `token ${tokens.get(as)}`);
  }

  async function createAccount(username: Account): Promise<void> {
    const account = {
      username,
      email: `${username}@example.test`,
      password: PASSWORD,
      must_change_password: false,
    };
    if (!accounts.has(username)) accounts.set(username, api('POST', '/admin/users', account));
    await accounts.get(username);
  }

  async function createToken(account: Account, scopes = ['all']): Promise<string> {
    await createAccount(account);
    const basic = `Basic ${btoa(`${account}:${PASSWORD}`)}`;
    const request = { name: randomUUID(), scopes };
    return (await send<{ sha1: string }>('POST', `/users/${account}/tokens`, request, basic)).sha1;
  }

  async function everyPage<Row>(path: string): Promise<Row[]> {
    const rows: Row[] = [];
    for (let page = 1; ; page++) {
      const found = await api<Row[]>('GET', `${path}&limit=50&page=${page}`);
      if (found.length === 0) return rows;
      rows.push(...found);
    }
  }

  /** Any owner but "maintainer" is an organisation of theirs. Null `files` leave the repository empty. */
  async function createRepo(
    options: { name?: string; files?: Files | null; private?: boolean; branch?: string } = {},
  ) {
    const {
      name = `acme/project-${++repoCount}`,
      files = { 'README.md': '# Test\n' },
      branch = 'main',
    } = options;
    const [owner, shortName] = name.split('/') as [string, string];
    const root = `/repos/${name}`;
    if (owner !== 'maintainer' && !owners.has(owner))
      owners.set(owner, api('POST', '/orgs', { username: owner }));
    await Promise.all([owners.get(owner), createAccount('collaborator')]);
    const details = { name: shortName, private: options.private ?? false, default_branch: branch };
    await api('POST', owner === 'maintainer' ? '/user/repos' : `/orgs/${owner}/repos`, details);
    await api('PUT', `${root}/collaborators/collaborator`, { permission: 'write' });

    const clone = createRepository(files ?? {}, { branch });
    const remote = (...args: string[]) =>
      clone.git('-c', `http.extraHeader=Authorization: token ${token}`, ...args);
    const cloneUrl = `${url}/${name}.git`;
    if (files) remote('push', cloneUrl, branch);
    // Until its queue has come to the first push, Gitea takes no pull request.
    if (files && settings.defaultQueue)
      await until('the first push', async () => !(await api<{ empty: boolean }>('GET', root)).empty);

    /** The branch's commit, or null. */
    const tip = async (of = branch) =>
      remote('ls-remote', cloneUrl, `refs/heads/${of}`).split('\t')[0] || null;

    /** Pushes a commit to the branch, which starts from the default branch if it is new. */
    async function commit(to: string, changed: Files, message?: string): Promise<string> {
      remote('fetch', cloneUrl, (await tip(to)) ? to : branch);
      clone.git('checkout', '--detach', 'FETCH_HEAD');
      const sha = clone.commit(changed, message);
      remote('push', cloneUrl, `HEAD:refs/heads/${to}`);
      return sha;
    }

    return {
      name,
      tip,
      commit,
      /** As the server's `api`, with the path below this repository's. */
      api: <Reply = unknown>(method: string, path: string, body?: unknown, as?: Account) =>
        api<Reply>(method, `${root}${path}`, body, as),

      async readFile(path: string, of = branch): Promise<string> {
        const { content } = await api<{ content: string }>('GET', `${root}/contents/${path}?ref=${of}`);
        return Buffer.from(content, 'base64').toString();
      },

      async openIssue(issue: { title: string; body?: string; as?: Account }): Promise<number> {
        const { as, ...fields } = issue;
        return (await api<GiteaItem>('POST', `${root}/issues`, fields, as)).number;
      },

      /** A person's pull request, from a new branch of this repository. */
      async openPull(pull: { title: string; body?: string; files?: Files; branch?: string; as?: Account }) {
        const { title, body, branch: head = `topic-${randomUUID().slice(0, 8)}`, as = 'collaborator' } = pull;
        const headSha = await commit(head, pull.files ?? { [`${head}.txt`]: `${title}\n` }, title);
        const { number } = await api<GiteaPull>(
          'POST',
          `${root}/pulls`,
          { title, body, head, base: branch },
          as,
        );
        return { number, headSha, branch: head };
      },

      comment: (number: number, body: string, as?: Account) =>
        api<{ id: number }>('POST', `${root}/issues/${number}/comments`, { body }, as),

      async label(number: number, label: string): Promise<void> {
        const known = (await everyPage<{ id: number; name: string }>(`${root}/labels?`)).find(
          (each) => each.name === label,
        );
        const { id } =
          known ?? (await api<{ id: number }>('POST', `${root}/labels`, { name: label, color: '#888888' }));
        await api('POST', `${root}/issues/${number}/labels`, { labels: [id] });
      },

      status: (
        sha: string,
        context: string,
        state: 'pending' | 'success' | 'failure' | 'error' | 'skipped',
        link?: string,
      ) => api('POST', `${root}/statuses/${sha}`, { context, state, target_url: link }),

      close: (number: number) => api('PATCH', `${root}/issues/${number}`, { state: 'closed' }),
      issue: (number: number) => api<GiteaItem>('GET', `${root}/issues/${number}`),
      issues: () => everyPage<GiteaItem>(`${root}/issues?state=all&type=issues`),
      pulls: () => everyPage<GiteaPull>(`${root}/pulls?state=all`),
      comments: (number: number) =>
        api<{ body: string; user: { login: string } }[]>('GET', `${root}/issues/${number}/comments`),
    };
  }

  return { url, token, api, createAccount, createToken, createRepo, stop };
}
