import { association, inaccessible, permits, sees } from '../access.ts';
import { issuesClosedBy } from '../items.ts';
import { isPull, timestamp, timestampOrNull } from '../model.ts';
import type { Comment, Item, Label, Pull, Repo, Token, User } from '../model.ts';
import { isQueued } from '../pulls.ts';
import { itemNodeId, itemPage, summaries } from '../rest/shapes.ts';
import {
  askMergeState,
  combine,
  latestCheckRuns,
  latestStatuses,
  outcomes,
  reviewDecision,
  rulesFor,
} from '../rules.ts';
import type { World } from '../world.ts';

/** An error that GitHub would give, as opposed to a fault of the stand-in. */
export class QueryError extends Error {
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

export interface Asking {
  world: World;
  token: Token;
  /** One query is one question about mergeability, however many fields put it. */
  mergeStates: Map<Pull, string>;
  repositoryNode(repo: Repo): object;
}

export interface Paging {
  first?: number;
  last?: number;
  after?: string;
  before?: string;
}

export const connection =
  <Row>(rows: Row[], render: (row: Row) => unknown) =>
  ({ first, last, after, before }: Paging) => {
    let start = after ? Number(atob(after)) + 1 : 0;
    let end = before ? Number(atob(before)) : rows.length;
    if (first) end = Math.min(end, start + first);
    if (last) start = Math.max(start, end - last);
    const shown = rows.slice(start, end);
    const cursor = (index: number) => (shown.length ? btoa(`${index}`) : null);
    return {
      totalCount: rows.length,
      nodes: () => shown.map((row) => render(row)),
      edges: () => shown.map((row, index) => ({ cursor: cursor(start + index), node: render(row) })),
      pageInfo: {
        hasNextPage: end < rows.length,
        hasPreviousPage: start > 0,
        startCursor: cursor(start),
        endCursor: cursor(end - 1),
      },
    };
  };

function demandRead({ token }: Asking, repo: Repo, needs: string): void {
  if (!permits(token, repo, needs, 'read')) throw new QueryError('FORBIDDEN', inaccessible(token));
}

/** Unlike REST, GraphQL leaves `[bot]` off a bot's login. */
export const actorNode = ({ id, login, type }: User) => ({
  __typename: type,
  id: `U_${id}`,
  databaseId: id,
  login: login.replace('[bot]', ''),
});

export const labelNode = (label: Label) => ({ ...label, id: `LA_${label.id}` });

const writing = (repo: Repo, row: Comment | Item) => ({
  databaseId: row.id,
  body: row.body ?? '',
  author: actorNode(row.user),
  authorAssociation: association(repo, row.user),
  createdAt: timestamp(row.createdAt),
  updatedAt: timestamp(row.updatedAt),
});

function rollupNode(asking: Asking, repo: Repo, sha: string) {
  const results = outcomes(repo, sha);
  if (results.length === 0) return null;
  demandRead(asking, repo, 'statuses|checks');
  const runs = latestCheckRuns(repo, sha).map(({ id, name, status, conclusion, link, summary, at }) => ({
    ...{
      __typename: 'CheckRun',
      id: `CR_${id}`,
      databaseId: id,
      name,
      summary,
      title: summary,
      detailsUrl: link,
    },
    ...{ status: status.toUpperCase(), conclusion: conclusion?.toUpperCase() },
    ...{ startedAt: timestamp(at), completedAt: conclusion && timestamp(at) },
  }));
  const statuses = latestStatuses(repo, sha).map(({ id, context, state, link, description, at }) => ({
    ...{ __typename: 'StatusContext', id: `SC_${id}`, context, description, targetUrl: link },
    ...{ state: state.toUpperCase(), createdAt: timestamp(at) },
  }));
  return {
    state: combine(results.map(({ outcome }) => outcome)).toUpperCase(),
    contexts: connection([...runs, ...statuses], (row) =>
      permits(asking.token, repo, row.__typename === 'CheckRun' ? 'checks' : 'statuses', 'read')
        ? row
        : new QueryError('FORBIDDEN', inaccessible(asking.token)),
    ),
  };
}

export const commitNode = (asking: Asking, repo: Repo, sha: string) => ({
  __typename: 'Commit',
  id: `C_${sha}`,
  oid: sha,
  message: () => repo.git.describe(sha)!.message,
  statusCheckRollup: () => rollupNode(asking, repo, sha),
});

export function branchNode(asking: Asking, repo: Repo, name: string) {
  const sha = repo.git.tip(name);
  return sha && { name, prefix: 'refs/heads/', target: commitNode(asking, repo, sha) };
}

export function queueEntryNode(asking: Asking, item: Pull): object | null {
  const index = item.repo.queue.findIndex(({ pull }) => pull === item);
  if (index < 0) return null;
  const enqueuedAt = timestamp(item.repo.queue[index]!.at);
  return {
    id: `MQE_${item.id}`,
    position: index + 1,
    state: 'QUEUED',
    enqueuedAt,
    pullRequest: () => itemNode(asking, item),
  };
}

const itemList = (asking: Asking, items: Item[]) =>
  connection(
    items.filter(({ repo }) => sees(asking.token, repo)),
    (item) => itemNode(asking, item),
  );

function pullFields(asking: Asking, item: Pull) {
  const { repo, pull } = item;
  const state = () => {
    if (!asking.mergeStates.has(item)) asking.mergeStates.set(item, askMergeState(item));
    return asking.mergeStates.get(item)!;
  };
  const closes = pull.base === repo.defaultBranch ? issuesClosedBy(asking.world, repo, item.body ?? '') : [];
  return {
    __typename: 'PullRequest',
    databaseId: pull.id,
    fullDatabaseId: `${pull.id}`,
    isDraft: pull.draft,
    merged: pull.merged !== null,
    mergedAt: timestampOrNull(pull.merged?.at),
    mergeCommit: pull.merged && commitNode(asking, repo, pull.merged.sha),
    headRefName: pull.head,
    headRefOid: pull.headSha,
    headRef: () => branchNode(asking, pull.headRepo, pull.head),
    headRepository: () => asking.repositoryNode(pull.headRepo),
    headRepositoryOwner: actorNode(pull.headRepo.owner),
    isCrossRepository: pull.headRepo !== repo,
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    baseRef: () => branchNode(asking, repo, pull.base),
    mergeable: () => ({ unknown: 'UNKNOWN', dirty: 'CONFLICTING' })[state()] ?? 'MERGEABLE',
    mergeStateStatus: () => state().toUpperCase(),
    reviewDecision: () => reviewDecision(item),
    isInMergeQueue: isQueued(item),
    isMergeQueueEnabled: () => rulesFor(repo, pull.base).queueMethod !== null,
    mergeQueueEntry: () => queueEntryNode(asking, item),
    closingIssuesReferences: itemList(asking, closes),
    statusCheckRollup: () => rollupNode(asking, repo, pull.headSha),
    commits: (paging: Paging) =>
      connection(repo.git.commits(pull.baseSha, pull.headSha), (sha) => ({
        commit: commitNode(asking, repo, sha),
      }))(paging),
    reviews: connection(pull.reviews, (review) => ({
      ...writing(repo, review),
      id: `PRR_${review.id}`,
      state: review.state,
      submittedAt: timestamp(review.createdAt),
      commit: commitNode(asking, repo, review.sha),
    })),
  };
}

function issueFields(asking: Asking, item: Item) {
  const { sub_issues_summary: children, issue_dependencies_summary: links } = summaries(item);
  return {
    __typename: 'Issue',
    fullDatabaseId: `${item.id}`,
    stateReason: item.stateReason?.toUpperCase(),
    parent: () => item.parent && itemNode(asking, item.parent),
    subIssues: itemList(asking, item.children),
    blockedBy: itemList(asking, item.blockedBy),
    blocking: itemList(asking, item.blocking),
    subIssuesSummary: { ...children, percentCompleted: children.percent_completed },
    issueDependenciesSummary: {
      ...{ blockedBy: links.blocked_by, totalBlockedBy: links.total_blocked_by },
      ...{ blocking: links.blocking, totalBlocking: links.total_blocking },
    },
  };
}

export function itemNode(asking: Asking, item: Item): object {
  const { repo } = item;
  demandRead(asking, repo, item.pull ? 'pull_requests' : 'issues');
  return {
    ...writing(repo, item),
    id: itemNodeId(item),
    number: item.number,
    title: item.title,
    url: itemPage(asking.world, item),
    state: item.pull?.merged ? 'MERGED' : item.state.toUpperCase(),
    closed: item.state === 'closed',
    closedAt: timestampOrNull(item.closedAt),
    repository: () => asking.repositoryNode(repo),
    labels: connection(item.labels, labelNode),
    assignees: connection(item.assignees, actorNode),
    comments: connection(item.comments, (comment) => ({ ...writing(repo, comment), id: `IC_${comment.id}` })),
    ...(isPull(item) ? pullFields(asking, item) : issueFields(asking, item)),
  };
}
