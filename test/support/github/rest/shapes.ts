import { association, userWrites } from '../access.ts';
import { fullName, timestamp, timestampOrNull } from '../model.ts';
import type { Comment, Item, Label, Repo, Token, User } from '../model.ts';
import type { World } from '../world.ts';

export const repoUrl = (world: World, repo: Repo) => `${world.api}/repos/${fullName(repo)}`;
export const repoPage = (world: World, repo: Repo) => `${world.url}/${fullName(repo)}`;
export const itemPage = (world: World, item: Item) =>
  `${repoPage(world, item.repo)}/${item.pull ? 'pull' : 'issues'}/${item.number}`;
export const itemNodeId = (item: Item) => (item.pull ? `PR_${item.pull.id}` : `I_${item.id}`);
export const times = (row: { createdAt: number; updatedAt: number }) => ({
  created_at: timestamp(row.createdAt),
  updated_at: timestamp(row.updatedAt),
});

const linksBelow = (url: string, names: string) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${url}/${name}`]));

const USER_LINKS =
  'followers following gists starred subscriptions organizations repos events received_events';
const REPO_LINKS = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags issue_comment issue_events issues keys labels
  languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams
  trees hooks`;

const users = new WeakMap<User, object>();

export function userShape(world: World, user: User) {
  const name = encodeURIComponent(user.login);
  const url = `${world.api}/users/${name}`;
  if (!users.has(user)) users.set(user, linksBelow(url, USER_LINKS));
  return {
    ...user,
    node_id: `U_${user.id}`,
    avatar_url: `${world.url}/avatars/u/${user.id}`,
    gravatar_id: '',
    url,
    html_url: `${world.url}/${name}`,
    site_admin: false,
    ...users.get(user),
  };
}

/** They describe the account, not the token. An installation is no account, so it is told false throughout. */
export function permissionsShape(repo: Repo, user: User) {
  const role = repo.roles.get(user);
  return {
    admin: role === 'admin',
    maintain: role === 'admin' || role === 'maintain',
    push: userWrites(repo, user),
    triage: role !== undefined && role !== 'read',
    pull: role !== undefined || (!repo.private && user.type !== 'Bot'),
  };
}

export function repoShape(world: World, repo: Repo, token?: Token | null) {
  const [url, page] = [repoUrl(world, repo), repoPage(world, repo)];
  const open = [...repo.items.values()].filter(({ state }) => state === 'open').length;
  return {
    id: repo.id,
    node_id: `R_${repo.id}`,
    name: repo.name,
    full_name: fullName(repo),
    owner: userShape(world, repo.owner),
    private: repo.private,
    visibility: repo.private ? 'private' : 'public',
    description: repo.description,
    fork: repo.parent !== null,
    url,
    html_url: page,
    clone_url: `${page}.git`,
    git_url: `${page.replace('http', 'git')}.git`,
    ssh_url: `git@127.0.0.1:${fullName(repo)}.git`,
    svn_url: page,
    ...linksBelow(url, REPO_LINKS),
    ...{ mirror_url: null, homepage: null, language: null, license: null, disabled: false, size: 0 },
    ...{ forks: 0, forks_count: 0, stargazers_count: 0, watchers: 0, watchers_count: 0 },
    ...{
      has_projects: false,
      has_wiki: false,
      has_pages: false,
      has_downloads: false,
      has_discussions: false,
    },
    has_issues: repo.hasIssues,
    archived: repo.archived,
    default_branch: repo.defaultBranch,
    open_issues: open,
    open_issues_count: open,
    created_at: timestamp(repo.createdAt),
    updated_at: timestamp(repo.pushedAt),
    pushed_at: timestamp(repo.pushedAt),
    ...(token && { permissions: permissionsShape(repo, token.user) }),
  };
}

export const labelShape = (world: World, repo: Repo, label: Label) => ({
  ...label,
  node_id: `LA_${label.id}`,
  url: `${repoUrl(world, repo)}/labels/${encodeURIComponent(label.name)}`,
  default: false,
  archived_at: null,
  archived_by: null,
});

/** What the rows of issues and of pull requests share. */
export const itemFields = (world: World, item: Item) => ({
  node_id: itemNodeId(item),
  number: item.number,
  title: item.title,
  body: item.body,
  state: item.state,
  locked: false,
  html_url: itemPage(world, item),
  comments_url: `${repoUrl(world, item.repo)}/issues/${item.number}/comments`,
  user: userShape(world, item.user),
  author_association: association(item.repo, item.user),
  labels: item.labels.map((label) => labelShape(world, item.repo, label)),
  assignee: item.assignees[0] ? userShape(world, item.assignees[0]) : null,
  assignees: item.assignees.map((user) => userShape(world, user)),
  milestone: null,
  ...times(item),
  closed_at: timestampOrNull(item.closedAt),
});

export function summaries({ children, blockedBy, blocking }: Item) {
  const open = (items: Item[]) => items.filter(({ state }) => state === 'open').length;
  const [total, completed] = [children.length, children.length - open(children)];
  return {
    sub_issues_summary: {
      total,
      completed,
      percent_completed: total && Math.floor((100 * completed) / total),
    },
    issue_dependencies_summary: {
      blocked_by: open(blockedBy),
      total_blocked_by: blockedBy.length,
      blocking: open(blocking),
      total_blocking: blocking.length,
    },
  };
}

export function issueShape(world: World, item: Item) {
  const { parent, pull } = item;
  const [root, page] = [repoUrl(world, item.repo), itemPage(world, item)];
  const url = `${root}/issues/${item.number}`;
  const pullLinks = {
    url: `${root}/pulls/${item.number}`,
    diff_url: `${page}.diff`,
    patch_url: `${page}.patch`,
  };
  return {
    id: item.id,
    url,
    repository_url: root,
    labels_url: `${url}/labels{/name}`,
    events_url: `${url}/events`,
    ...itemFields(world, item),
    state_reason: item.stateReason,
    comments: item.comments.length,
    ...(parent && { parent_issue_url: `${repoUrl(world, parent.repo)}/issues/${parent.number}` }),
    ...(pull
      ? {
          draft: pull.draft,
          pull_request: { ...pullLinks, html_url: page, merged_at: timestampOrNull(pull.merged?.at) },
        }
      : summaries(item)),
  };
}

export const commentShape = (world: World, item: Item, comment: Comment) => ({
  id: comment.id,
  node_id: `IC_${comment.id}`,
  url: `${repoUrl(world, item.repo)}/issues/comments/${comment.id}`,
  html_url: `${itemPage(world, item)}#issuecomment-${comment.id}`,
  issue_url: `${repoUrl(world, item.repo)}/issues/${item.number}`,
  user: userShape(world, comment.user),
  author_association: association(item.repo, comment.user),
  body: comment.body,
  ...times(comment),
});
