import type { z } from 'zod';
import type { Mirror } from '../../git/mirror.ts';
import { NEW_LABEL_COLOR } from '../defaults.ts';
import { missingItem } from '../failures.ts';
import { ForgeError, type Forge, type ForgeItem, type ItemKey } from '../forge.ts';
import { canWrite } from './access.ts';
import { giteaTraffic } from './branches.ts';
import { readCheckLogs } from './check-logs.ts';
import { GiteaClient, type ClientOptions } from './client.ts';
import { giteaImageHost } from './images.ts';
import { readChanges, readItem, readOpenedByViewer, readRepository, withDependencies } from './items.ts';
import { mergePull } from './merge.ts';
import { isRefusal } from '../refusal.ts';
import { readReviews, readRules, updateBranch } from './pulls.ts';
import * as reply from './replies.ts';
import { approveWorkflows, readWaitingWorkflows } from './workflows.ts';

export interface GiteaOptions extends ClientOptions {
  mirror: Mirror;
}

/** A repository on a Gitea or Forgejo server. An error thrown by `token` passes through unchanged. */
export function createGiteaForge(options: GiteaOptions): Forge {
  const client = new GiteaClient(options);
  const branches = giteaTraffic(client, options.mirror);
  const parts = { client, branches, mirror: options.mirror };
  const labels = reply.listOf(reply.label);

  /** Pull requests share their numbers, comments and labels with issues. */
  async function onItem<Result>(key: ItemKey, work: (path: string) => Promise<Result>): Promise<Result> {
    try {
      return await work(`~/issues/${key.number}`);
    } catch (error) {
      // Some routes answer 500 for an item that does not exist.
      if (isRefusal(error, 404, 500) && !(await readItem(client, key))) throw missingItem(client, key);
      throw error;
    }
  }

  async function open<Row>(
    path: string,
    schema: z.ZodType<Row>,
    fields: Record<string, string>,
  ): Promise<Row> {
    try {
      return await client.request('POST', path, schema, fields);
    } catch (error) {
      if (!isRefusal(error, 404)) throw error;
      await readRepository(client);
      const cause = fields.head
        ? `the branch ${fields.head} or ${fields.base} does not exist, or pull requests are turned off`
        : 'issues are turned off';
      throw new ForgeError('missing', `Cannot open it in ${client.repo}: ${cause}.`);
    }
  }

  return {
    async describe() {
      const repository = await readRepository(client);
      const viewer = await client.request('GET', '/user', reply.user);
      return {
        id: String(repository.id),
        name: repository.full_name,
        mergeMethods: reply.mergeMethodsOf(repository),
        defaultBranch: repository.default_branch,
        private: repository.private || repository.internal,
        viewer: viewer.login,
        canPush: reply.canPush(repository),
      };
    },

    changes: (cursor) => readChanges(client, cursor),
    async item(key) {
      const item = await readItem(client, key);
      return item && withDependencies(client, item);
    },
    reviews: (number) => readReviews(client, number),
    checkLogs: (sha, names) => readCheckLogs(client, sha, names),
    waitingWorkflows: (sha) => readWaitingWorkflows(client, sha),
    approveWorkflows: (sha) => approveWorkflows(client, sha),
    imageHost: giteaImageHost(client),
    rules: (branch) => readRules(client, branch),
    labels: async () => [...new Set((await client.list('~/labels', labels)).map(({ name }) => name))],
    canWrite: (login) => canWrite(client, login),
    openedByViewer: (kind, since) => readOpenedByViewer(client, kind, since),
    fetchBranch: (branch) => branches.fetchBranch(branch),
    fetchPull: (number) => branches.fetchPull(number),
    push: (branch, sha) => branches.push(branch, sha),
    deleteBranch: (branch, sha) => branches.deleteBranch(branch, sha),
    merge: (number, headSha, method) => mergePull(parts, number, headSha, method),
    updateBranch: (number, headSha) => updateBranch(parts, number, headSha),

    comments: (key) =>
      onItem(key, async (path) =>
        (await client.list(`${path}/comments`, reply.listOf(reply.comment))).map(reply.fromComment),
      ),

    async checks(sha) {
      const statuses = await client.list(`~/commits/${encodeURIComponent(sha)}/status`, reply.statuses);
      return statuses.map((status) => reply.fromStatus(status, client.server.url));
    },

    async openIssue({ title, body }): Promise<ForgeItem> {
      return { ...reply.fromIssue(await open('~/issues', reply.issue, { title, body })), blockedBy: [] };
    },

    async openPull({ title, body, head, base }): Promise<ForgeItem> {
      return reply.fromPull(await open('~/pulls', reply.pull, { title, body, head, base }));
    },

    comment: (key, body) =>
      onItem(key, async (path) =>
        reply.fromComment(await client.request('POST', `${path}/comments`, reply.comment, { body })),
      ),

    addLabel: (key, name) =>
      onItem(key, async (path) => {
        // By name, an organisation's label is found too. A name that Gitea does not know is dropped in silence.
        const attached = await client.request('POST', `${path}/labels`, labels, { labels: [name] });
        if (attached.some((label) => label.name === name)) return;
        const { id } = await client.request('POST', '~/labels', reply.label, {
          name,
          color: `#${NEW_LABEL_COLOR}`,
        });
        await client.request('POST', `${path}/labels`, labels, { labels: [id] });
      }),

    removeLabel: (key, name) =>
      onItem(key, async (path) => {
        // Several labels may share one name.
        for (const label of await client.request('GET', `${path}/labels`, labels)) {
          if (label.name === name)
            await client.request('DELETE', `${path}/labels/${label.id}`, reply.anything);
        }
      }),

    close: (key) =>
      onItem(key, async (path) => {
        const { state } = await client.request('GET', path, reply.issue);
        if (state === 'open') await client.request('PATCH', path, reply.issue, { state: 'closed' });
      }),
    reopen: (key) =>
      onItem(key, async (path) => {
        const { state } = await client.request('GET', path, reply.issue);
        if (state !== 'open') await client.request('PATCH', path, reply.issue, { state: 'open' });
      }),
  };
}
