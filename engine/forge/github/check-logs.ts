import { z } from 'zod';
import type { CheckLog } from '../forge.ts';
import { downloadLog, isStrangersEvent, plainSummary, tellingEnd } from '../logs.ts';
import { Refusal } from '../refusal.ts';
import type { Answer } from './answer.ts';
import { readFailures } from './checks.ts';
import type { GitHubClient } from './client.ts';
import { text } from './replies.ts';
import { isRedirect } from './transport.ts';

const reported = z.object({
  output: z.object({ title: text, summary: text, text, annotations_count: z.number() }),
});
const annotations = z.array(
  z.object({ path: z.string(), start_line: z.number(), annotation_level: text, message: text }),
);

const workflows = z
  .object({
    workflow_runs: z.array(z.object({ id: z.number(), event: text, check_suite_id: z.number().nullish() })),
  })
  .transform((page) => page.workflow_runs);

function nullIfRefused(error: unknown): null {
  if (error instanceof Refusal) return null;
  throw error;
}

/** Never from the cache, which keeps no check run's output. */
function readAfresh({ transport, repo, repoPath }: GitHubClient, path: string): Promise<Answer | null> {
  const url = `${transport.apiUrl}/repos/${repoPath}/${path}`;
  return transport.send({ method: 'GET', url, repo, unconditional: true }).catch(nullIfRefused);
}

/** A job of GitHub Actions has the id of its check run. */
async function jobLog(client: GitHubClient, id: number): Promise<string | null> {
  const api = new URL(client.transport.apiUrl);
  const answer = await readAfresh(client, `actions/jobs/${id}/logs`);
  const stored = answer && isRedirect(answer) ? URL.parse(String(answer.headers.location), api) : null;
  if (!stored || !['https:', api.protocol].includes(stored.protocol)) return null;
  // The address is signed and belongs to another host, so it gets no token.
  const log = await downloadLog(stored.href, { redirect: 'manual' });
  return log && tellingEnd(log);
}

async function report(client: GitHubClient, id: number): Promise<string | null> {
  const answer = await readAfresh(client, `check-runs/${id}`);
  if (answer?.status !== 200) return null;
  const { output } = client.transport.parse(answer, reported);
  const notes = output.annotations_count
    ? await client
        .request('GET', `~/check-runs/${id}/annotations?per_page=100`, annotations)
        .catch(nullIfRefused)
    : null;
  const failures = notes?.filter((note) => note.annotation_level === 'failure') ?? [];
  const lines = (failures.length > 0 ? failures : (notes ?? [])).map(
    ({ path, start_line, message }) => `${path}:${start_line}: ${message}`,
  );
  return plainSummary([output.title, ...lines, output.summary, output.text]);
}

export async function readCheckLogs(client: GitHubClient, sha: string, names: string[]): Promise<CheckLog[]> {
  if (names.length === 0) return [];
  const { runs, statuses } = await readFailures(client, sha);
  const started = runs.some(({ app }) => app?.slug === 'github-actions')
    ? await client.list(`~/actions/runs?head_sha=${encodeURIComponent(sha)}`, workflows).catch(nullIfRefused)
    : null;
  const strangers = started?.filter(({ event }) => isStrangersEvent(event)) ?? [];
  const readable = runs.filter((run) => !strangers.some((one) => one.check_suite_id === run.check_suite?.id));
  const logs: CheckLog[] = [];
  for (const name of names) {
    const run = readable.find((row) => row.name === name);
    const status = statuses.find((row) => row.context === name);
    const log = run?.app?.slug === 'github-actions' ? await jobLog(client, run.id) : null;
    logs.push({
      name,
      text: log ?? (run && (await report(client, run.id))) ?? plainSummary([status?.description ?? '']),
    });
  }
  return logs;
}
