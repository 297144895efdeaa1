import { z } from 'zod';
import type { CheckLog } from '../forge.ts';
import { downloadLog, isStrangersEvent, plainSummary, tellingEnd } from '../logs.ts';
import { Refusal } from '../refusal.ts';
import type { GiteaClient } from './client.ts';
import * as reply from './replies.ts';

const runs = z
  .object({ workflow_runs: reply.listOf(z.object({ id: z.number() })) })
  .transform((page) => page.workflow_runs);
const jobs = z
  .object({ jobs: reply.listOf(z.object({ id: z.number(), html_url: z.string().default('') })) })
  .transform((page) => page.jobs);

/** The end of a job's address. Its numbers are positions in some versions and ids in others. */
function jobPage(address: string): string | undefined {
  return /\/actions\/runs\/\d+\/jobs\/\d+$/.exec(address)?.[0];
}

/** The ids of a commit's jobs, by their pages. None on a server without these routes. */
async function readJobs(client: GiteaClient, sha: string): Promise<Map<string | undefined, number>> {
  const ids = new Map<string | undefined, number>();
  try {
    for (const run of await client.list('~/actions/runs', runs, { head_sha: sha })) {
      for (const job of await client.list(`~/actions/runs/${run.id}/jobs`, jobs))
        ids.set(jobPage(job.html_url), job.id);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return ids;
}

async function jobLog(client: GiteaClient, id: number): Promise<string | null> {
  const log = await downloadLog(
    `${client.server.url}/api/v1/repos/${client.repoPath}/actions/jobs/${id}/logs`,
    {
      headers: { authorization: `token ${await client.token()}` },
      redirect: 'manual',
    },
  );
  return log && tellingEnd(log);
}

/** A status's address only tells which job it is. It is never fetched. */
export async function readCheckLogs(client: GiteaClient, sha: string, names: string[]): Promise<CheckLog[]> {
  if (names.length === 0) return [];
  const failed = (await client.list(`~/commits/${encodeURIComponent(sha)}/status`, reply.statuses)).filter(
    (row) => names.includes(row.context) && reply.fromStatus(row, client.server.url).state === 'failed',
  );
  const jobIds = failed.some((row) => jobPage(row.target_url)) ? await readJobs(client, sha) : null;
  const logs: CheckLog[] = [];
  for (const name of names) {
    const status = failed.find((row) => row.context === name);
    const page = status && jobPage(status.target_url);
    // A job's name ends with its event.
    const id = page && !isStrangersEvent(/\((\w+)\)$/.exec(name)?.[1] ?? '') && jobIds?.get(page);
    logs.push({
      name,
      text: (id ? await jobLog(client, id) : null) ?? plainSummary([status?.description ?? '']),
    });
  }
  return logs;
}
