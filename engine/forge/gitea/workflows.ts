import { z } from 'zod';
import type { ForgeCheck } from '../../contract/items.ts';
import { ForgeError } from '../forge.ts';
import { isRefusal } from '../refusal.ts';
import type { GiteaClient } from './client.ts';
import * as reply from './replies.ts';

/** Forgejo's runs have another shape, with no `head_sha`, and are passed over. */
const run = z.object({
  id: z.number(),
  status: z.string().default(''),
  head_sha: z.string().default(''),
  path: z.string().default(''),
  html_url: z.string().default(''),
});
type Run = z.output<typeof run>;
const runs = z.object({ workflow_runs: reply.listOf(run) }).transform((page) => page.workflow_runs);
const jobs = z
  .object({ jobs: reply.listOf(z.object({ id: z.number(), status: z.string() })) })
  .transform((page) => page.jobs);

/** The server's own idea of its name may be wrong. */
function pageOf({ server, repoPath }: GiteaClient, { html_url }: Run): string {
  return `${server.url}/${repoPath}/actions${/\/runs\/\d+$/.exec(html_url)?.[0] ?? ''}`;
}

/** The API does not say that a run needs approval. It shows one whose every job is blocked, which it calls waiting. */
async function waitingRuns(client: GiteaClient, sha: string): Promise<Run[]> {
  const waiting: Run[] = [];
  for (const one of await client.list('~/actions/runs', runs, { head_sha: sha })) {
    if (one.head_sha !== sha || one.status === 'completed') continue;
    const its = await client.list(`~/actions/runs/${one.id}/jobs`, jobs);
    if (its.length > 0 && its.every(({ status }) => status === 'waiting')) waiting.push(one);
  }
  return waiting;
}

export async function readWaitingWorkflows(client: GiteaClient, sha: string): Promise<ForgeCheck[]> {
  const waiting = await waitingRuns(client, sha).catch((error: unknown) => {
    if (isRefusal(error, 403, 404)) return [];
    throw error;
  });
  return waiting.map((one) => ({
    name: one.path.split('@')[0] || 'A workflow',
    state: 'pending',
    url: pageOf(client, one),
    awaitsApproval: true,
  }));
}

export async function approveWorkflows(client: GiteaClient, sha: string): Promise<void> {
  for (const one of await waitingRuns(client, sha)) {
    await client
      .request('POST', `~/actions/runs/${one.id}/approve`, reply.anything)
      .catch((error: unknown) => {
        // It was blocked for another reason, and needs no approval.
        if (isRefusal(error, 409)) return;
        if (!isRefusal(error, 404, 405)) throw error;
        const remedy = `Approve it at ${pageOf(client, one)}`;
        throw new ForgeError(
          'rejected',
          `This version of Gitea approves workflows only on its own pages. ${remedy}`,
        );
      });
  }
}
