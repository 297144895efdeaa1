import { sameName, type Comment, type Item, type Label, type Repo, type User } from './model.ts';
import { invalid, Refusal } from './replies.ts';
import type { World } from './world.ts';

/** Only opening, editing, labels, assignees, a new comment or review, a push and a change of state call this. */
export function touch(world: World, item: Item): void {
  item.updatedAt = world.now();
}

export function checkText(resource: string, { title, body }: { title?: string; body?: string | null }): void {
  if (title?.trim() === '') throw invalid(resource, { code: 'missing_field', field: 'title' });
  if (title && title.length > 256)
    throw invalid(resource, { field: 'title', message: 'title is too long (maximum is 256 characters)' });
  if (body && body.length > 65_536)
    throw invalid(resource, { field: 'body', message: 'body is too long (maximum is 65536 characters)' });
}

export function openItem(world: World, repo: Repo, user: User, title: string, body?: string | null): Item {
  checkText('Issue', { title, body });
  const item: Item = {
    id: world.nextId(),
    repo,
    number: ++repo.lastNumber,
    title,
    body: body || null,
    user,
    state: 'open',
    stateReason: null,
    labels: [],
    assignees: [],
    comments: [],
    createdAt: world.now(),
    updatedAt: world.now(),
    closedAt: null,
    parent: null,
    children: [],
    blockedBy: [],
    blocking: [],
  };
  repo.items.set(item.number, item);
  return item;
}

export function edit(world: World, item: Item, text: { title?: string; body?: string | null }): void {
  checkText('Issue', text);
  const { title = item.title, body = item.body } = text;
  if (title === item.title && body === item.body) return;
  Object.assign(item, { title, body: body || null });
  touch(world, item);
}

export function setState(world: World, item: Item, state: Item['state'], reason?: string | null): void {
  if (item.state === state) return;
  if (item.pull?.merged)
    throw invalid('PullRequest', { field: 'state', message: 'state cannot be changed.' });
  item.state = state;
  item.closedAt = state === 'closed' ? world.now() : null;
  if (!item.pull) item.stateReason = state === 'closed' ? (reason ?? 'completed') : 'reopened';
  item.repo.queue = item.repo.queue.filter(({ pull }) => pull !== item);
  touch(world, item);
}

export function newComment(world: World, user: User, body: string): Comment {
  checkText('IssueComment', { body });
  return { id: world.nextId(), user, body, createdAt: world.now(), updatedAt: world.now() };
}

export function addComment(world: World, item: Item, user: User, body: string): Comment {
  if (!body.trim()) throw invalid('IssueComment', { field: 'body', message: 'Body cannot be blank' });
  const comment = newComment(world, user, body);
  item.comments.push(comment);
  touch(world, item);
  return comment;
}

export const findLabel = (labels: Label[], name: string) =>
  labels.find((label) => sameName(label.name, name));

/** GitHub makes a label that is named but missing. */
export function ensureLabel(world: World, repo: Repo, name: string): Label {
  if (!name.trim() || name.length > 50) throw invalid('Label', { code: 'invalid', field: 'name' });
  if (!findLabel(repo.labels, name))
    repo.labels.push({ id: world.nextId(), name, color: 'ededed', description: null });
  return findLabel(repo.labels, name)!;
}

export function setLabels(world: World, item: Item, names: string[]): void {
  const labels = new Set(names.map((name) => ensureLabel(world, item.repo, name)));
  if (labels.size === item.labels.length && item.labels.every((label) => labels.has(label))) return;
  item.labels = [...labels];
  touch(world, item);
}

export const addLabels = (world: World, item: Item, names: string[]) =>
  setLabels(world, item, [...item.labels.map(({ name }) => name), ...names]);

export function removeLabel(world: World, item: Item, name: string): void {
  const label = findLabel(item.labels, name);
  if (!label) throw new Refusal(404, 'Label does not exist');
  item.labels = item.labels.filter((each) => each !== label);
  touch(world, item);
}

export function assign(world: World, item: Item, logins: string[]): void {
  item.assignees = logins.map((login) => world.user(login));
  touch(world, item);
}

export function removeSubIssue(child: Item): void {
  if (child.parent) child.parent.children = child.parent.children.filter((each) => each !== child);
  child.parent = null;
}

export function addSubIssue(parent: Item, child: Item, replaceParent = false): void {
  const refuse = (message: string) => invalid('Issue', { field: 'sub_issue_id', message });
  if (parent.pull || child.pull) throw refuse('Sub issue may only be an issue');
  if (child.repo.owner !== parent.repo.owner)
    throw refuse('Sub issue must have the same owner as the parent');
  if (child.parent && !replaceParent) throw refuse('Sub issue may only have one parent');
  if (parent.children.length >= 100) throw refuse('Parent cannot have more than 100 sub-issues');
  for (let above: Item | null = parent; above; above = above.parent)
    if (above === child) throw refuse('Sub issue may not create a circular dependency');
  removeSubIssue(child);
  child.parent = parent;
  parent.children.push(child);
}

export function addDependency(item: Item, blocker: Item): void {
  if (
    item === blocker ||
    item.pull ||
    blocker.pull ||
    [...item.blockedBy, ...item.blocking].includes(blocker)
  )
    throw invalid('Issue', { code: 'invalid', field: 'issue_id' });
  item.blockedBy.push(blocker);
  blocker.blocking.push(item);
}

export function removeDependency(item: Item, blocker: Item): void {
  item.blockedBy = item.blockedBy.filter((each) => each !== blocker);
  blocker.blocking = blocker.blocking.filter((each) => each !== item);
}

export function deleteIssue(item: Item): void {
  item.repo.items.delete(item.number);
  item.repo.departed.set(item.number, 'deleted');
  [item, ...item.children].forEach(removeSubIssue);
  for (const blocker of item.blockedBy) removeDependency(item, blocker);
  for (const blocked of item.blocking) removeDependency(blocked, item);
}

export function transferIssue(world: World, item: Item, to: Repo): void {
  item.repo.items.delete(item.number);
  item.repo.departed.set(item.number, item);
  const labels = item.labels.flatMap(({ name }) => findLabel(to.labels, name) ?? []);
  Object.assign(item, { id: world.nextId(), repo: to, number: ++to.lastNumber, labels });
  to.items.set(item.number, item);
  touch(world, item);
}

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d+)\b/gi;

export function issuesClosedBy(world: World, repo: Repo, text: string): Item[] {
  const named = [...text.matchAll(CLOSING)].flatMap(
    ([, name, number]) => (name ? world.named(name) : repo)?.items.get(Number(number)) ?? [],
  );
  return [...new Set(named)].filter((item) => !item.pull);
}
