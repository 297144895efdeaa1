import { z } from 'zod';
import type { ForgeReview } from '../forge.ts';
import type { GitHubClient } from './client.ts';
import * as reply from './replies.ts';

const review = z.object({
  id: z.number(),
  user: reply.user.nullable(),
  state: z.string(),
  commit_id: z.string().nullable(),
  body: reply.text,
  submitted_at: reply.time.nullish(),
});
const lineComment = z.object({
  id: z.number(),
  pull_request_review_id: z.number().nullable(),
  path: z.string(),
  line: z.number().nullish(),
  body: reply.text,
});

const VERDICTS: Record<string, ForgeReview['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  COMMENTED: 'commented',
  DISMISSED: 'dismissed',
};

/** Those that were submitted, oldest first. */
export async function readReviews(client: GitHubClient, number: number): Promise<ForgeReview[]> {
  const rows = await client.list(`~/pulls/${number}/reviews`, z.array(review));
  const comments =
    rows.length > 0 ? await client.list(`~/pulls/${number}/comments`, z.array(lineComment)) : [];
  return rows.flatMap((row) => {
    const verdict = VERDICTS[row.state];
    if (!verdict || !row.submitted_at) return [];
    return {
      id: String(row.id),
      author: reply.authorOf(row),
      verdict,
      sha: row.commit_id,
      body: row.body,
      createdAt: row.submitted_at,
      comments: comments
        .filter((comment) => comment.pull_request_review_id === row.id)
        .map(({ path, line, body }) => ({ path, line: line ?? null, body })),
    };
  });
}
