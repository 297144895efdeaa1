import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf } from '../../contract/errors.ts';
import type { MergeMethod } from '../../contract/settings.ts';
import { tryMerge } from '../../git/merge.ts';
import type { Mirror } from '../../git/mirror.ts';
import {
  asForgeError,
  closedPull,
  headMoved,
  methodNotAllowed,
  unmergeable,
  updateConflicts,
} from '../failures.ts';
import { ForgeError } from '../forge.ts';
import type { GitTraffic } from '../git-traffic.ts';
import { isRefusal } from '../refusal.ts';
import type { GitHubClient } from './client.ts';
import { readPull, toPullItems } from './items.ts';
import { ENQUEUE } from './queries.ts';
import * as reply from './replies.ts';
import { readRules } from './rules.ts';

interface Parts {
  client: GitHubClient;
  traffic: GitTraffic;
  mirror: Mirror;
}

/** The pauses between looks at work that GitHub does after it has answered. */
const PAUSES_MS = [100, 400, 1000, 1500, 2000, 5000, 5000, 5000];

const progress = z.object({
  status: z.string(),
  details: z.object({ uuid: z.string().optional(), message: z.string().optional() }).nullish(),
});
const enqueued = z.object({ enqueuePullRequest: z.object({}) });

export async function mergePull(
  parts: Parts,
  number: number,
  headSha: string,
  wanted?: MergeMethod,
): Promise<void> {
  const { client } = parts;
  const pull = await readPull(client, number);
  if (pull.head.sha !== headSha) throw headMoved(number);
  if (pull.merged_at !== null) return;
  if (pull.state !== 'open') throw closedPull(number);
  if (pull.draft) throw refused(number, 'it is a draft. Mark it as ready for review first.');
  if (pull.stack) await refuseAboveOthers(client, pull);

  const home = await client.repository();
  const rules = await readRules(client, pull.base.ref);
  if (rules.mergeQueue && (await toPullItems(client, [pull], home))[0]!.pull!.queued) return;
  const allowed = reply.mergeMethodsOf(home).filter((method) => rules.mergeMethods?.includes(method) ?? true);
  // A queue has a method of its own.
  const method = rules.mergeQueue ? null : (wanted ?? allowed[0] ?? 'merge');
  if (method && !allowed.includes(method)) throw methodNotAllowed(client.repo, method, allowed);

  if (!rules.mergeQueue) refuseIfBlocked(pull);

  let failure: string | null;
  try {
    failure = await submit(client, pull, method);
  } catch (error) {
    if (!isRefusal(error, 400, 405, 409, 422)) throw error;
    failure = error.words;
  }
  if (failure !== null) await explain(parts, pull, failure);
}

function refused(number: number, why: string): ForgeError {
  return new ForgeError('rejected', `Pull request #${number} cannot be merged: ${why}`);
}

/** Classic protection lets an admin's token merge whatever its rules say, so GitHub's verdict is asked first. */
function refuseIfBlocked({ number, base, mergeable_state: state }: reply.Pull): void {
  if (state === 'unknown')
    throw new ForgeError('busy', `GitHub is still checking pull request #${number}. Try again shortly.`);
  if (state !== 'blocked') return;
  throw refused(
    number,
    `a rule of ${base.ref} is not met, such as a check, a review, signed commits or resolved conversations.`,
  );
}

/** Merging one layer of a stack merges every open layer below it, which nobody asked for. */
async function refuseAboveOthers(client: GitHubClient, pull: reply.Pull): Promise<void> {
  const open = await client.list('~/pulls?state=open&sort=created&direction=asc', reply.pulls);
  const below = open.find((other) => other.head.ref === pull.base.ref && !reply.isFromFork(other));
  if (below)
    throw refused(
      pull.number,
      `it is stacked on #${below.number}, which would be merged with it. Merge that one first.`,
    );
}

/** Null once it is merged or queued, or else GitHub's reason. No method means the queue. */
async function submit(
  client: GitHubClient,
  pull: reply.Pull,
  method: MergeMethod | null,
): Promise<string | null> {
  const path = `~/pulls/${pull.number}`;
  const pinned = { sha: pull.head.sha, ...(method && { merge_method: method }) };
  const started = await client
    .request('PUT', `${path}/merge-async`, progress, {
      ...pinned,
      merge_action: method ? 'default' : 'merge_queue',
    })
    .catch((error: unknown) => {
      if (isRefusal(error, 404)) return null;
      throw error;
    });
  if (started) return follow(client, pull.number, started);

  // This server has no asynchronous merge.
  if (method) {
    try {
      await client.request('PUT', `${path}/merge`, reply.anything, pinned);
      return null;
    } catch (error) {
      // A queue that classic protection demands shows in no rule that REST gives.
      if (!(isRefusal(error, 405) && /merge queue/i.test(error.words))) throw error;
    }
  }
  await client.graphql(ENQUEUE, { id: pull.node_id, head: pull.head.sha }, enqueued);
  return null;
}

/** The merge has been accepted, so from here on no failure may claim that nothing was done. */
async function follow(
  client: GitHubClient,
  number: number,
  started: z.output<typeof progress>,
): Promise<string | null> {
  const unknown = `GitHub accepted the merge of pull request #${number}, but has not said how it ended.`;
  const path = `~/pulls/${number}/merge-async/${encodeURIComponent(started.details?.uuid ?? '')}`;
  let latest = started;
  for (const pause of PAUSES_MS) {
    if (latest.status !== 'pending') break;
    await setTimeout(pause);
    latest = await client.request('GET', path, progress).catch((cause: unknown) => {
      throw new ForgeError('unreachable', `${unknown} ${messageOf(cause)}`, { cause });
    });
  }
  if (latest.status === 'merged' || latest.status === 'enqueued') return null;
  if (latest.status === 'failed') return latest.details?.message ?? 'GitHub gave no reason.';
  throw new ForgeError('unreachable', unknown);
}

/** Throws the exact cause of a failed merge, unless it turns out to be merged after all. */
async function explain(
  { client, traffic, mirror }: Parts,
  { number, head, base }: reply.Pull,
  words: string,
): Promise<void> {
  const now = await readPull(client, number);
  if (now.head.sha !== head.sha || /head branch was modified/i.test(words)) throw headMoved(number);
  if (now.merged_at !== null) return;
  if (now.state !== 'open') throw closedPull(number);
  if (/base branch was modified|already|in progress/i.test(words)) {
    throw new ForgeError('busy', `Pull request #${number} cannot be merged just now: ${words}`);
  }
  if (now.mergeable !== true || /conflict/i.test(words)) {
    // GitHub does not name the files, so look for ourselves.
    const [tip, theirs] = [await traffic.fetchBranch(base.ref), await traffic.fetchPull(number)];
    const trial = await tryMerge(mirror, tip, theirs).catch((cause: unknown) =>
      Promise.reject(asForgeError(cause, 'busy')),
    );
    if (trial.tree === null) throw unmergeable(number, base.ref, trial.obstacle);
    if (now.mergeable === null && /not mergeable/i.test(words)) {
      throw new ForgeError('busy', `GitHub is still checking pull request #${number}. Try again shortly.`);
    }
  }
  throw refused(number, words);
}

export async function updateBranch(client: GitHubClient, number: number, headSha: string): Promise<void> {
  const pull = await readPull(client, number);
  if (pull.state !== 'open') throw closedPull(number, 'updated');
  if (pull.head.sha !== headSha) throw headMoved(number, 'update');
  try {
    await client.request('PUT', `~/pulls/${number}/update-branch`, reply.anything, {
      expected_head_sha: headSha,
    });
  } catch (error) {
    if (!isRefusal(error, 422)) throw error;
    if (/no new commits|up.to.date/i.test(error.words)) return;
    if (/expected head/i.test(error.words)) throw headMoved(number, 'update');
    throw /conflict/i.test(error.words) ? updateConflicts(number, pull.base.ref) : error;
  }
  // It is accepted. The wait only lets the caller's next read see the new head, which sync would find anyway.
  for (const pause of PAUSES_MS.slice(0, 5)) {
    await setTimeout(pause);
    if ((await readPull(client, number).catch(() => null))?.head.sha !== headSha) return;
  }
}
