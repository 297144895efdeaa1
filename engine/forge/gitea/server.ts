import { z } from 'zod';
import type { Account, ForgeServer, ServerOptions } from '../server.ts';
import { GiteaClient, type ClientOptions } from './client.ts';
import { createGiteaForge } from './index.ts';
import { isRefusal } from '../refusal.ts';
import * as reply from './replies.ts';

const choice = reply.repository.extend({ description: z.string(), updated_at: reply.time });

/** Gitea does not list a token's scopes, but names the missing one when it refuses a route. */
const SCOPE_PROBES = { 'write:repository': '/repos/search', 'write:issue': '/repos/issues/search' };

export function connectGitea({ settings, credential }: ServerOptions): ForgeServer {
  const access = (repo: string | null): ClientOptions => ({
    url: settings.url,
    tokenSource: credential.source,
    token: () => credential.token(repo),
    onRefused: () => credential.forget(),
    repo: repo ?? '',
  });
  const client = new GiteaClient(access(null));

  return {
    open: (repo, mirror) => createGiteaForge({ ...access(repo), mirror }),

    async account() {
      const { login } = await client.request('GET', '/user', reply.user);
      const missing: Account['missing'] = [];
      for (const [permission, path] of Object.entries(SCOPE_PROBES)) {
        try {
          await client.request('GET', path, reply.anything, { limit: 1 });
        } catch (error) {
          if (!isRefusal(error, 403)) throw error;
          missing.push({ permission, optional: false, remedy: error.message });
        }
      }
      return { login, missing };
    },

    async repositories() {
      return (await client.list('/user/repos', reply.listOf(choice)))
        .filter(reply.canPush)
        .sort((a, b) => b.updated_at - a.updated_at)
        .map((row) => ({
          name: row.full_name,
          private: row.private || row.internal,
          description: row.description,
        }));
    },
  };
}
