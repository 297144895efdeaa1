import { z } from 'zod';
import { tryMerge } from '../../git/merge.ts';
import type { Mirror } from '../../git/mirror.ts';
import { NO_RULES } from '../defaults.ts';
import { asForgeError, closedPull, headMoved, updateConflicts } from '../failures.ts';
import type { BranchRules, ForgeReview } from '../forge.ts';
import type { GitTraffic } from '../git-traffic.ts';
import type { GiteaClient } from './client.ts';
import { readPull } from './items.ts';
import { isRefusal } from '../refusal.ts';
import * as reply from './replies.ts';

const review = z.object({
  id: z.number(),
  user: reply.user.nullable(),
  state: z.string(),
  dismissed: z.boolean(),
  commit_id: z.string(),
  body: z.string(),
  submitted_at: reply.time,
  comments_count: z.number(),
});
const reviewComment = z.object({
  user: reply.user.nullable(),
  path: z.string(),
  position: z.number(),
  body: z.string(),
});

const VERDICTS: Record<string, ForgeReview['verdict']> = {
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes-requested',
  COMMENT: 'commented',
};

export async function readReviews(client: GiteaClient, number: number): Promise<ForgeReview[]> {
  await readPull(client, number);
  const path = `~/pulls/${number}/reviews`;
  const reviews: ForgeReview[] = [];
  for (const row of await client.list(path, reply.listOf(review))) {
    const verdict = VERDICTS[row.state];
    if (!verdict) continue;
    const comments = row.comments_count
      ? await client.request('GET', `${path}/${row.id}/comments`, reply.listOf(reviewComment))
      : [];
    reviews.push({
      id: String(row.id),
      author: row.user?.login ?? 'Ghost',
      verdict: row.dismissed ? 'dismissed' : verdict,
      sha: row.commit_id || null,
      body: row.body,
      createdAt: row.submitted_at,
      // Anyone's reply to a comment is filed under the review that it answers.
      comments: comments
        .filter(({ user }) => user?.login === row.user?.login)
        .map(({ path, position, body }) => ({ path, line: position || null, body })),
    });
  }
  return reviews;
}

const branch = z.object({
  protected: z.boolean(),
  required_approvals: z.number(),
  enable_status_check: z.boolean(),
  status_check_contexts: reply.listOf(z.string()),
  /** Empty for all but the repository's administrators. */
  effective_branch_protection_name: z.string(),
});
const protection = z.object({ block_on_outdated_branch: z.boolean(), require_signed_commits: z.boolean() });

export async function readRules(client: GiteaClient, name: string): Promise<BranchRules> {
  const found = await client.find(`~/branches/${encodeURIComponent(name)}`, branch);
  if (!found?.protected) return NO_RULES;
  const rule = found.effective_branch_protection_name;
  const more = rule
    ? await client.find(`~/branch_protections/${encodeURIComponent(rule)}`, protection)
    : null;
  const contexts = found.enable_status_check ? found.status_check_contexts : [];
  return {
    ...NO_RULES,
    // A pattern names no check. Gitea holds a merge to it, an administrator's too.
    requiredChecks: contexts.filter((context) => !/[*?[{]/.test(context)),
    requiredApprovals: found.required_approvals,
    strict: more?.block_on_outdated_branch ?? false,
    signedCommits: more?.require_signed_commits ?? false,
  };
}

/** Gitea cannot pin an update to a head, so the head is compared just before. */
export async function updateBranch(
  { client, branches, mirror }: { client: GiteaClient; branches: GitTraffic; mirror: Mirror },
  number: number,
  headSha: string,
): Promise<void> {
  const pull = await readPull(client, number);
  if (pull.state !== 'open') throw closedPull(number, 'updated');
  const [tip, head] = [await branches.fetchBranch(pull.base.label), await branches.fetchPull(number)];
  if (head !== headSha) throw headMoved(number, 'update');
  const local = (cause: unknown): Promise<never> => Promise.reject(asForgeError(cause, 'busy'));
  // Gitea answers 500 when there is nothing to do.
  if (await mirror.isAncestor(tip, head).catch(local)) return;
  if ((await tryMerge(mirror, tip, head).catch(local)).tree === null)
    throw updateConflicts(number, pull.base.label);
  try {
    await client.request('POST', `~/pulls/${number}/update`, reply.anything);
  } catch (error) {
    throw isRefusal(error, 409) ? updateConflicts(number, pull.base.label) : error;
  }
}
