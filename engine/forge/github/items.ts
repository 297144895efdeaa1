import { z } from 'zod';
import type { ItemKind, ItemLink, PullFacts } from '../../contract/items.ts';
import { missingItem } from '../failures.ts';
import type { ForgeItem, ItemKey } from '../forge.ts';
import { isRefusal } from '../refusal.ts';
import type { GitHubClient, Walk } from './client.ts';
import { pullStatesQuery } from './queries.ts';
import * as reply from './replies.ts';

/** Each costs one point. GitHub works out the merge state as it answers, and gives up after ten seconds. */
const PULLS_PER_QUERY = 15;
/** GitHub's times are whole seconds, and so is what we know of its clock. */
const ROUNDING_MS = 2000;

const pullState = z.object({
  headRefOid: z.string(),
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string().nullable(),
  isInMergeQueue: z.boolean(),
});
const pullStates = z.object({ repository: z.record(z.string(), pullState.nullable()) });

const REVIEWS: Record<string, PullFacts['review']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  REVIEW_REQUIRED: 'required',
};

/** Open pull requests get their merge, review and queue state. */
export async function toPullItems(
  client: GitHubClient,
  rows: reply.Pull[],
  home: reply.Repository,
): Promise<ForgeItem[]> {
  const items = rows.map((row) => reply.fromPull(row, home));
  const open = items.filter(({ state }) => state === 'open');
  for (let start = 0; start < open.length; start += PULLS_PER_QUERY) {
    const batch = open.slice(start, start + PULLS_PER_QUERY);
    const [owner, name] = client.repo.split('/');
    const query = pullStatesQuery(batch.map(({ number }) => number));
    const { repository } = await client.graphql(query, { owner, name }, pullStates);
    for (const item of batch) {
      const state = repository[`pull${item.number}`];
      // What is said of another commit says nothing of this one.
      if (state?.headRefOid !== item.pull!.headSha) continue;
      const review = REVIEWS[state.reviewDecision ?? ''];
      item.pull = {
        ...item.pull!,
        mergeable: state.mergeable === 'UNKNOWN' ? null : state.mergeable === 'MERGEABLE',
        ...(review && { review }),
        ...(state.mergeStateStatus === 'BEHIND' && { behind: true }),
        ...(state.isInMergeQueue && { queued: true }),
      };
    }
  }
  return items;
}

/** Asks for an open issue's dependencies and sub-issues only where its summary says that it has some. */
export async function toIssueItem(
  client: GitHubClient,
  row: reply.Issue,
  home: reply.Repository,
): Promise<ForgeItem> {
  async function links(route: string, count: number | undefined): Promise<ItemLink[] | null> {
    if (count === 0) return [];
    if (count === undefined || row.state !== 'open') return null;
    try {
      return (await client.list(`~/issues/${row.number}/${route}`, reply.issues)).map((other) => ({
        repo: other.repository_url.split('/').slice(-2).join('/'),
        number: other.number,
        open: other.state === 'open',
      }));
    } catch (error) {
      // It has gone since the row was read.
      if (isRefusal(error, 404, 410)) return null;
      throw error;
    }
  }
  const blockedBy = await links('dependencies/blocked_by', row.issue_dependencies_summary?.total_blocked_by);
  const children = await links('sub_issues', row.sub_issues_summary?.total);
  return { ...reply.fromIssue(row, home), ...(blockedBy && { blockedBy }), ...(children && { children }) };
}

export async function readItem(client: GitHubClient, { kind, number }: ItemKey): Promise<ForgeItem | null> {
  if (kind === 'pr') {
    const pull = await client.find(`~/pulls/${number}`, reply.pull);
    return pull && (await toPullItems(client, [pull], await client.repository()))[0]!;
  }
  const issue = await client.find(`~/issues/${number}`, reply.issue);
  return issue && !issue.pull_request ? toIssueItem(client, issue, await client.repository()) : null;
}

export async function readPull(client: GitHubClient, number: number): Promise<reply.Pull> {
  const pull = await client.find(`~/pulls/${number}`, reply.pull);
  if (pull) return pull;
  throw missingItem(client, { kind: 'pr', number });
}

/** Pull requests are among the rows. A repository with issues turned off, as forks start out, may answer 410. */
export async function walkIssues(
  client: GitHubClient,
  query: string,
  isLast?: (row: reply.Issue) => boolean,
): Promise<Walk<reply.Issue>> {
  try {
    return await client.walk(`~/issues?${query}`, reply.issues, isLast);
  } catch (error) {
    if (isRefusal(error, 410)) return { rows: [], settled: true };
    throw error;
  }
}

export async function readOpenedBy(
  client: GitHubClient,
  login: string,
  kind: ItemKind,
  since: number,
): Promise<ForgeItem[]> {
  const home = await client.repository();
  // Missing an item would repeat a write, so a server whose clock is behind ours is asked from earlier on.
  const from = since + Math.min(0, client.transport.clockLeadMs) - ROUNDING_MS;
  const query = 'state=all&sort=created&direction=desc';
  const isOlder = (row: { created_at: number }): boolean => row.created_at < from;
  const items =
    kind === 'pr'
      ? (await client.walk(`~/pulls?${query}`, reply.pulls, isOlder)).rows.map((row) =>
          reply.fromPull(row, home),
        )
      : (await walkIssues(client, query, isOlder)).rows
          .filter((row) => !row.pull_request)
          .map((row) => reply.fromIssue(row, home));
  return items.filter(({ author, createdAt }) => author === login && createdAt >= from);
}
