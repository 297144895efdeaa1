import { actorWrites, inaccessible, permits, sees } from '../access.ts';
import { findLabel } from '../items.ts';
import { fullName, isPull, type Item, type Pull, type Repo, type Token } from '../model.ts';
import { enqueue } from '../pulls.ts';
import { Refusal } from '../replies.ts';
import { itemNodeId, repoPage } from '../rest/shapes.ts';
import type { World } from '../world.ts';
import {
  actorNode,
  branchNode,
  commitNode,
  connection,
  itemNode,
  labelNode,
  queueEntryNode,
} from './nodes.ts';
import { QueryError, type Asking, type Paging } from './nodes.ts';

interface Listing extends Paging {
  states?: string[];
  labels?: string[];
  baseRefName?: string;
  headRefName?: string;
  orderBy?: { field: string; direction: string };
  filterBy?: { since?: string; createdBy?: string };
}

function listed(asking: Asking, repo: Repo, pulls: boolean, args: Listing) {
  const { states, labels, baseRefName, headRefName, orderBy, filterBy } = args;
  const key = orderBy?.field === 'UPDATED_AT' ? 'updatedAt' : 'createdAt';
  const wanted = (item: Item) =>
    isPull(item) === pulls &&
    (!states || states.includes(item.pull?.merged ? 'MERGED' : item.state.toUpperCase())) &&
    (!labels || labels.some((name) => findLabel(item.labels, name))) &&
    (!baseRefName || item.pull?.base === baseRefName) &&
    (!headRefName || item.pull?.head === headRefName) &&
    (!filterBy?.since || item.updatedAt >= Date.parse(filterBy.since)) &&
    (!filterBy?.createdBy || item.user.login === filterBy.createdBy);
  const rows = [...repo.items.values()].filter(wanted).sort((a, b) => a[key] - b[key]);
  if (orderBy?.direction === 'DESC') rows.reverse();
  return connection(rows, (item) => itemNode(asking, item))(args);
}

function repositoryNode(asking: Asking, repo: Repo) {
  const { world, token } = asking;
  const numbered =
    (what: string, fits: (item: Item) => boolean) =>
    ({ number }: { number: number }) => {
      const item = repo.items.get(number);
      if (item && fits(item)) return itemNode(asking, item);
      throw new QueryError('NOT_FOUND', `Could not resolve to ${what} with the number of ${number}.`);
    };
  return {
    __typename: 'Repository',
    id: `R_${repo.id}`,
    databaseId: repo.id,
    name: repo.name,
    nameWithOwner: fullName(repo),
    owner: actorNode(repo.owner),
    url: repoPage(world, repo),
    description: repo.description,
    isPrivate: repo.private,
    isArchived: repo.archived,
    hasIssuesEnabled: repo.hasIssues,
    mergeCommitAllowed: repo.methods.includes('merge'),
    squashMergeAllowed: repo.methods.includes('squash'),
    rebaseMergeAllowed: repo.methods.includes('rebase'),
    viewerDefaultMergeMethod: repo.methods[0]?.toUpperCase(),
    viewerPermission: token.kind === 'app' ? null : (repo.roles.get(token.user) ?? 'read').toUpperCase(),
    defaultBranchRef: () => branchNode(asking, repo, repo.defaultBranch),
    ref: ({ qualifiedName }: { qualifiedName: string }) =>
      branchNode(asking, repo, qualifiedName.replace(/^refs\/heads\//, '')),
    object({ oid, expression }: { oid?: string; expression?: string }) {
      const sha = repo.git.resolve(oid ?? expression ?? '');
      return sha && commitNode(asking, repo, sha);
    },
    labels: connection(repo.labels, labelNode),
    issues: (args: Listing) => listed(asking, repo, false, args),
    pullRequests: (args: Listing) => listed(asking, repo, true, args),
    issue: numbered('an Issue', (item) => !isPull(item)),
    pullRequest: numbered('a PullRequest', isPull),
    issueOrPullRequest: numbered('an issue or pull request', () => true),
  };
}

export function rootOf(world: World, token: Token) {
  const asking: Asking = {
    world,
    token,
    mergeStates: new Map(),
    repositoryNode: (repo) => repositoryNode(asking, repo),
  };
  const visible = () => [...world.repos.values()].filter((repo) => sees(token, repo));

  function itemWith(id: string): Item {
    const item = visible()
      .flatMap((repo) => [...repo.items.values()])
      .find((each) => itemNodeId(each) === id);
    if (!item) throw new QueryError('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
    return item;
  }

  function node({ id }: { id: string }) {
    const repo = visible().find((each) => `R_${each.id}` === id);
    return repo ? repositoryNode(asking, repo) : itemNode(asking, itemWith(id));
  }

  return {
    viewer: { ...actorNode(token.user), login: token.user.login },
    node,
    // graphql-js reports an error that stands in a list for that entry alone.
    nodes: ({ ids }: { ids: string[] }) =>
      ids.map((id) => {
        try {
          return node({ id });
        } catch (error) {
          return error;
        }
      }),
    repository({ owner, name }: { owner: string; name: string }) {
      const repo = world.named(`${owner}/${name}`);
      if (repo && sees(token, repo)) return repositoryNode(asking, repo);
      throw new QueryError(
        'NOT_FOUND',
        `Could not resolve to a Repository with the name '${owner}/${name}'.`,
      );
    },
    enqueuePullRequest({
      input,
    }: {
      input: { pullRequestId: string; expectedHeadOid?: string; clientMutationId?: string };
    }) {
      const item = itemWith(input.pullRequestId) as Pull;
      if (!actorWrites(item.repo, token) || !permits(token, item.repo, 'contents', 'write'))
        throw new QueryError('FORBIDDEN', inaccessible(token));
      try {
        enqueue(world, item, token.user, input.expectedHeadOid);
      } catch (error) {
        throw error instanceof Refusal ? new QueryError('UNPROCESSABLE', error.message) : error;
      }
      return { clientMutationId: input.clientMutationId, mergeQueueEntry: queueEntryNode(asking, item) };
    },
  };
}
