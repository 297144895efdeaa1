import { z } from 'zod';
import type { ForgeCheck } from '../../contract/items.ts';
import { webAddress } from './checks.ts';
import type { GitHubClient } from './client.ts';
import { anything, text } from './replies.ts';

const run = z.object({ id: z.number(), name: text, head_sha: z.string(), html_url: text });
const runs = z.object({ workflow_runs: z.array(run) }).transform((page) => page.workflow_runs);

/** Such a run has no jobs yet, so it is not among the commit's check runs. */
async function waitingRuns(client: GitHubClient, sha: string): Promise<z.output<typeof run>[]> {
  const path = `~/actions/runs?status=action_required&head_sha=${encodeURIComponent(sha)}`;
  // A server that is too old to know that filter lists every commit's.
  return (await client.list(path, runs)).filter(({ head_sha }) => head_sha === sha);
}

export async function readWaitingWorkflows(client: GitHubClient, sha: string): Promise<ForgeCheck[]> {
  const waiting = await client.ifOffered('workflow-runs', () => waitingRuns(client, sha));
  return (waiting ?? []).map(({ name, html_url }) => ({
    name: name || 'A workflow',
    state: 'pending',
    url: webAddress(html_url),
    awaitsApproval: true,
  }));
}

export async function approveWorkflows(client: GitHubClient, sha: string): Promise<void> {
  for (const { id } of await waitingRuns(client, sha))
    await client.request('POST', `~/actions/runs/${id}/approve`, anything);
}
