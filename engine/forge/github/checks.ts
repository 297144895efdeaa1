import { z } from 'zod';
import type { ForgeCheck } from '../../contract/items.ts';
import type { GitHubClient } from './client.ts';
import { text } from './replies.ts';

const run = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  html_url: text,
  details_url: text,
  app: z.object({ id: z.number() }).nullish(),
});
const runs = z.object({ check_runs: z.array(run) }).transform((page) => page.check_runs);
const status = z.object({ id: z.number(), context: z.string(), state: z.string(), target_url: text });
const statuses = z.object({ statuses: z.array(status) }).transform((page) => page.statuses);

const OUTCOMES: Record<string, ForgeCheck['state']> = {
  success: 'passed',
  skipped: 'skipped',
  neutral: 'skipped',
  pending: 'pending',
};

function webAddress(address: string): string | null {
  const url = URL.parse(address);
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

/** A check run and a status of one name are both kept, since both have to pass. */
export async function readChecks(client: GitHubClient, sha: string): Promise<ForgeCheck[]> {
  const commit = `~/commits/${encodeURIComponent(sha)}`;
  const allRuns = await client.sparingly(`check runs ${sha}`, () =>
    client.list(`${commit}/check-runs`, runs),
  );
  const latest = new Map(
    allRuns.sort((a, b) => a.id - b.id).map((row) => [`${row.app?.id} ${row.name}`, row]),
  );
  return [
    ...[...latest.values()].map((row): ForgeCheck => ({
      name: row.name,
      state: row.status === 'completed' ? (OUTCOMES[row.conclusion] ?? 'failed') : 'pending',
      url: webAddress(row.html_url) ?? webAddress(row.details_url),
    })),
    ...(await client.list(`${commit}/status`, statuses)).map((row): ForgeCheck => ({
      name: row.context,
      state: OUTCOMES[row.state] ?? 'failed',
      url: webAddress(row.target_url),
    })),
  ];
}
