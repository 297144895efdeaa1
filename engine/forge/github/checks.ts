import { z } from 'zod';
import type { ForgeCheck } from '../../contract/items.ts';
import { isRefusal } from '../refusal.ts';
import type { GitHubClient } from './client.ts';
import { text } from './replies.ts';

const run = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  html_url: text,
  details_url: text,
  check_suite: z.object({ id: z.number() }).nullish(),
  app: z.object({ slug: text }).nullish(),
});
type CheckRun = z.output<typeof run>;
const runs = z.object({ check_runs: z.array(run) }).transform((page) => page.check_runs);
const status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  target_url: text,
  description: text,
});
const statuses = z.object({ statuses: z.array(status) }).transform((page) => page.statuses);

const OUTCOMES: Record<string, ForgeCheck['state']> = {
  success: 'passed',
  skipped: 'skipped',
  neutral: 'skipped',
  pending: 'pending',
};

export function webAddress(address: string): string | null {
  const url = URL.parse(address);
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

/** What cannot be read has not passed, so it stands in the list as something to wait for. */
const UNREADABLE: ForgeCheck = {
  name: 'check runs, which this token may not read (sign in with gh, a classic token or a GitHub App with Checks)',
  state: 'pending',
  url: null,
};

function commitPath(sha: string): string {
  return `~/commits/${encodeURIComponent(sha)}`;
}

/** Null if this token may not read them. */
async function readRuns(client: GitHubClient, commit: string): Promise<CheckRun[] | null> {
  const all = await client
    .sparingly(`${commit}/check-runs`, () => client.list(`${commit}/check-runs`, runs))
    .catch((error: unknown) => {
      if (isRefusal(error, 403)) return null;
      throw error;
    });
  if (all === null) return null;
  // Each workflow is a suite, and two may have a job of one name. Only a rerun takes a run's place.
  const latest = new Map(
    all.sort((a, b) => a.id - b.id).map((row) => [`${row.check_suite?.id} ${row.name}`, row]),
  );
  return [...latest.values()].filter(
    (row) => row.conclusion !== 'cancelled' || !all.some(({ id, name }) => name === row.name && id > row.id),
  );
}

function fromRun(row: CheckRun): ForgeCheck {
  return {
    name: row.name,
    state: row.status === 'completed' ? (OUTCOMES[row.conclusion] ?? 'failed') : 'pending',
    url: webAddress(row.html_url) ?? webAddress(row.details_url),
  };
}

function fromStatus(row: z.output<typeof status>): ForgeCheck {
  return { name: row.context, state: OUTCOMES[row.state] ?? 'failed', url: webAddress(row.target_url) };
}

/** A check run and a status of one name are both kept, since both have to pass. */
export async function readChecks(client: GitHubClient, sha: string): Promise<ForgeCheck[]> {
  const commit = commitPath(sha);
  return [
    ...((await readRuns(client, commit))?.map(fromRun) ?? [UNREADABLE]),
    ...(await client.list(`${commit}/status`, statuses)).map(fromStatus),
  ];
}

export async function readFailures(
  client: GitHubClient,
  sha: string,
): Promise<{ runs: CheckRun[]; statuses: z.output<typeof statuses> }> {
  const commit = commitPath(sha);
  return {
    runs: (await readRuns(client, commit))?.filter((row) => fromRun(row).state === 'failed') ?? [],
    statuses: (await client.list(`${commit}/status`, statuses)).filter(
      (row) => fromStatus(row).state === 'failed',
    ),
  };
}
