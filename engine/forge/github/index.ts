import { z } from 'zod';
import type { Mirror } from '../../git/mirror.ts';
import { emptyRepository, missingItem } from '../failures.ts';
import { ForgeError, type Forge, type ForgeItem, type ItemKey } from '../forge.ts';
import { isRefusal } from '../refusal.ts';
import type { ForgeServer, ServerOptions } from '../server.ts';
import { Access } from './access.ts';
import { readAccount, readRepositories, readViewer } from './account.ts';
import { githubTraffic } from './branches.ts';
import { ChangeFeed } from './changes.ts';
import { readCheckLogs } from './check-logs.ts';
import { readChecks } from './checks.ts';
import { encodePath, GitHubClient } from './client.ts';
import { githubImageHost } from './images.ts';
import { readItem, readOpenedBy, toIssueItem } from './items.ts';
import { mergePull, updateBranch } from './merge.ts';
import * as reply from './replies.ts';
import { readReviews } from './reviews.ts';
import { readRules } from './rules.ts';
import { Transport } from './transport.ts';
import { approveWorkflows, readWaitingWorkflows } from './workflows.ts';

/** GitHub or GitHub Enterprise. An error thrown by the credential passes through unchanged. */
export function connectGitHub(options: ServerOptions): ForgeServer {
  const transport = new Transport(options);
  return {
    open: (repo, mirror) => createForge(new GitHubClient(transport, repo), mirror),
    account: () => readAccount(transport),
    repositories: () => readRepositories(transport),
  };
}

function createForge(client: GitHubClient, mirror: Mirror): Forge {
  const { transport } = client;
  const traffic = githubTraffic(client, mirror);
  const feed = new ChangeFeed(client);
  const access = new Access(client);

  function noted(item: ForgeItem): ForgeItem {
    if (item.state === 'open') feed.note(item, item.pull?.mergeable === null || item.pull?.queued === true);
    return item;
  }

  /** Pull requests share their numbers, comments and labels with issues. */
  async function onItem<Result>(key: ItemKey, work: (path: string) => Promise<Result>): Promise<Result> {
    try {
      return await work(`~/issues/${key.number}`);
    } catch (error) {
      if (isRefusal(error, 404, 410) && !(await readItem(client, key))) throw missingItem(client, key);
      throw error;
    }
  }

  return {
    async describe() {
      const home = await client.repository();
      // The size lags behind a first push, so it proves nothing alone.
      if (
        home.size === 0 &&
        !(await client.find(`~/branches/${encodePath(home.default_branch)}`, reply.branch))
      ) {
        throw emptyRepository(client.repo);
      }
      const viewer = await readViewer(transport);
      const canPush = transport.options.credential.app
        ? await access.canWrite(viewer)
        : home.permissions?.push === true;
      return {
        id: String(home.id),
        name: home.full_name,
        mergeMethods: reply.mergeMethodsOf(home),
        defaultBranch: home.default_branch,
        private: home.private,
        viewer,
        canPush: canPush && !home.archived,
      };
    },

    changes: (cursor) => feed.changes(cursor),
    async item(key) {
      const item = await readItem(client, key);
      return item && noted(item);
    },
    comments: (key) =>
      onItem(key, async (path) =>
        (await client.list(`${path}/comments`, z.array(reply.comment))).map(reply.fromComment),
      ),
    reviews: (number) => onItem({ kind: 'pr', number }, () => readReviews(client, number)),
    labels: async () => (await client.list('~/labels', z.array(reply.label))).map(({ name }) => name),
    checks: (sha) => readChecks(client, sha),
    checkLogs: (sha, names) => readCheckLogs(client, sha, names),
    waitingWorkflows: (sha) => readWaitingWorkflows(client, sha),
    approveWorkflows: (sha) => approveWorkflows(client, sha),
    imageHost: githubImageHost(client),
    rules: (branch) => readRules(client, branch),
    canWrite: (login) => access.canWrite(login),
    openedByViewer: async (kind, since) => readOpenedBy(client, await readViewer(transport), kind, since),

    fetchBranch: (branch) => traffic.fetchBranch(branch),
    fetchPull: (number) => traffic.fetchPull(number),
    push: (branch, sha) => traffic.push(branch, sha),
    deleteBranch: (branch, sha) => traffic.deleteBranch(branch, sha),
    updateBranch: (number, headSha) => updateBranch(client, number, headSha),
    merge: (number, headSha, method) =>
      mergePull({ client, traffic, mirror }, number, headSha, method).finally(() =>
        feed.note({ kind: 'pr', number }, true),
      ),

    // Both read first: a failure after the write would pass for a failure of the write.
    async openIssue({ title, body }) {
      const home = await client.repository();
      return noted(
        await toIssueItem(
          client,
          await client.request('POST', '~/issues', reply.issue, { title, body }),
          home,
        ),
      );
    },

    async openPull({ title, body, head, base }) {
      const home = await client.repository();
      try {
        return noted(
          reply.fromPull(
            await client.request('POST', '~/pulls', reply.pull, { title, body, head, base }),
            home,
          ),
        );
      } catch (error) {
        const side = isRefusal(error, 422) && /\b(head|base) is invalid/.exec(error.words)?.[1];
        if (!side) throw error;
        throw new ForgeError(
          'missing',
          `Cannot open it in ${client.repo}: the branch ${side === 'head' ? head : base} does not exist.`,
        );
      }
    },

    comment: (key, body) =>
      onItem(key, async (path) =>
        reply.fromComment(await client.request('POST', `${path}/comments`, reply.comment, { body })),
      ),

    // GitHub creates a label that the repository lacks.
    addLabel: (key, name) =>
      onItem(
        key,
        async (path) =>
          void (await client.request('POST', `${path}/labels`, reply.anything, { labels: [name] })),
      ),

    removeLabel: (key, name) =>
      onItem(key, async (path) => {
        const { labels } = await client.request('GET', path, reply.issue);
        const held = labels.find((label) => label.toLowerCase() === name.toLowerCase());
        if (held === undefined) return;
        // In an address these would name the route that removes every label.
        if (/^\.\.?$/.test(held))
          throw new ForgeError('rejected', `Remove the label "${held}" on GitHub itself.`);
        await client
          .request('DELETE', `${path}/labels/${encodeURIComponent(held)}`, reply.anything)
          .catch((error: unknown) => {
            if (!(isRefusal(error, 404) && /label/i.test(error.words))) throw error;
          });
      }),

    close: (key, how) =>
      onItem(key, async (path) => {
        const { state } = await client.request('GET', path, reply.issue);
        const reason = how?.notPlanned && key.kind === 'issue' ? { state_reason: 'not_planned' } : {};
        if (state === 'open')
          await client.request('PATCH', path, reply.issue, { state: 'closed', ...reason });
      }),
    reopen: (key) =>
      onItem(key, async (path) => {
        const { state } = await client.request('GET', path, reply.issue);
        if (state !== 'open') await client.request('PATCH', path, reply.issue, { state: 'open' });
      }),
  };
}
