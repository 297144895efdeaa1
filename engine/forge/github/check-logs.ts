import { z } from 'zod';
import type { CheckLog } from '../forge.ts';
import { downloadLog, plainSummary, tellingEnd } from '../logs.ts';
import { Refusal } from '../refusal.ts';
import { readFailures, type CheckRun } from './checks.ts';
import type { GitHubClient } from './client.ts';
import { text } from './replies.ts';
import { isRedirect } from './transport.ts';

const annotations = z.array(
  z.object({ path: z.string(), start_line: z.number(), annotation_level: text, message: text }),
);

function nullIfRefused(error: unknown): null {
  if (error instanceof Refusal) return null;
  throw error;
}

/** A job of GitHub Actions has the id of its check run. */
async function jobLog({ transport, repo, repoPath }: GitHubClient, id: number): Promise<string | null> {
  const url = `${transport.apiUrl}/repos/${repoPath}/actions/jobs/${id}/logs`;
  const answer = await transport.send({ method: 'GET', url, repo, unconditional: true }).catch(nullIfRefused);
  const stored = answer && isRedirect(answer) ? URL.parse(String(answer.headers.location), url) : null;
  if (!stored || !['https:', new URL(url).protocol].includes(stored.protocol)) return null;
  // The address is signed and belongs to another host, so it gets no token.
  const log = await downloadLog(stored.href, { redirect: 'manual' });
  return log && tellingEnd(log);
}

async function report(client: GitHubClient, { id, output }: CheckRun): Promise<string | null> {
  const notes = output?.annotations_count
    ? await client
        .request('GET', `~/check-runs/${id}/annotations?per_page=100`, annotations)
        .catch(nullIfRefused)
    : null;
  const failures = notes?.filter((note) => note.annotation_level === 'failure') ?? [];
  const lines = (failures.length > 0 ? failures : (notes ?? [])).map(
    ({ path, start_line, message }) => `${path}:${start_line}: ${message}`,
  );
  return output ? plainSummary([output.title, ...lines, output.summary, output.text]) : null;
}

export async function readCheckLogs(client: GitHubClient, sha: string, names: string[]): Promise<CheckLog[]> {
  if (names.length === 0) return [];
  const { runs, statuses } = await readFailures(client, sha);
  const logs: CheckLog[] = [];
  for (const name of names) {
    const run = runs.find((row) => row.name === name);
    const status = statuses.find((row) => row.context === name);
    const log = run?.app?.slug === 'github-actions' ? await jobLog(client, run.id) : null;
    logs.push({
      name,
      text: log ?? (run && (await report(client, run))) ?? plainSummary([status?.description ?? '']),
    });
  }
  return logs;
}
