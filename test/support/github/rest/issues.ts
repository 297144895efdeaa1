import { actorWrites, permits, sees } from '../access.ts';
import * as items from '../items.ts';
import { sameName, type Item } from '../model.ts';
import { found, invalid, Refusal } from '../replies.ts';
import { created, demandWriter, inState, itemOf, ordered, paged, route, type Call } from './route.ts';
import { commentShape, issueShape, labelShape, repoShape } from './shapes.ts';

const EITHER = 'issues|pull_requests';
const notAllowed = () => new Refusal(403, 'Must have admin rights to Repository.');
const labelNames = (labels: (string | { name: string })[]) =>
  labels.map((label) => (typeof label === 'string' ? label : label.name));
const labelsOf = ({ world, repo }: Call, item: Item) =>
  item.labels.map((label) => labelShape(world, repo, label));

function listed(call: Call, item: Item): boolean {
  const { creator, assignee, labels } = call.query;
  const assigned = item.assignees.some(({ login }) => assignee === '*' || sameName(login, assignee ?? ''));
  return (
    inState(call, item) &&
    permits(call.token, call.repo, item.pull ? EITHER : 'issues', 'read') &&
    (!creator || sameName(item.user.login, creator)) &&
    (!assignee || (assignee === 'none' ? item.assignees.length === 0 : assigned)) &&
    (!labels || labels.split(',').every((name) => items.findLabel(item.labels, name)))
  );
}

/** Without push access, labels and assignees are dropped in silence. */
function triage({ world, repo, token, body }: Call, item: Item): void {
  if (!actorWrites(repo, token)) return;
  if (body.labels) items.setLabels(world, item, labelNames(body.labels));
  if (body.assignees) items.assign(world, item, body.assignees);
}

function withId({ world, token }: Call, id: unknown): Item {
  const visible = [...world.repos.values()].filter((repo) => sees(token, repo));
  return found(visible.flatMap((repo) => [...repo.items.values()]).find((item) => item.id === Number(id)));
}

const linked = (call: Call, others: Item[]) =>
  paged(
    call,
    others.filter(({ repo }) => sees(call.token, repo)),
    (item) => ({ ...issueShape(call.world, item), repository: repoShape(call.world, item.repo) }),
  );

function relink(call: Call, otherId: unknown, change: (item: Item, other: Item) => void) {
  demandWriter(call, notAllowed());
  change(itemOf(call), withId(call, otherId));
  return issueShape(call.world, itemOf(call));
}

const allComments = ({ repo }: Call) =>
  [...repo.items.values()].flatMap((item) => item.comments.map((comment) => ({ ...comment, item })));

export const issueRoutes = [
  route('GET ~/issues', EITHER, (call) => {
    const rows = [...call.repo.items.values()].filter((item) => listed(call, item));
    return paged(call, ordered(call, rows, 'desc'), (item) => issueShape(call.world, item));
  }),
  route('POST ~/issues', 'issues', (call) => {
    const { world, repo, token, body } = call;
    if (!repo.hasIssues) throw new Refusal(410, 'Issues has been disabled in this repository.');
    const item = items.openItem(world, repo, token.user, `${body.title ?? ''}`, body.body);
    triage(call, item);
    return created(issueShape(world, item));
  }),
  route('GET ~/issues/{issue_number}', EITHER, (call) => issueShape(call.world, itemOf(call))),
  route('PATCH ~/issues/{issue_number}', EITHER, (call) => {
    const { world, token, body } = call;
    const item = itemOf(call);
    if (item.user !== token.user) demandWriter(call, notAllowed());
    items.edit(world, item, body);
    if (body.state) items.setState(world, item, body.state, body.state_reason);
    triage(call, item);
    return issueShape(world, item);
  }),

  route('GET ~/issues/comments', EITHER, (call) =>
    paged(call, ordered(call, allComments(call), 'asc'), (row) => commentShape(call.world, row.item, row)),
  ),
  route('GET ~/issues/comments/{comment_id}', EITHER, (call) => {
    const row = found(allComments(call).find(({ id }) => id === Number(call.params.comment_id)));
    return commentShape(call.world, row.item, row);
  }),
  route('GET ~/issues/{issue_number}/comments', EITHER, (call) => {
    const item = itemOf(call);
    return paged(call, ordered(call, item.comments, 'asc'), (row) => commentShape(call.world, item, row));
  }),
  route('POST ~/issues/{issue_number}/comments', EITHER, (call) => {
    const { world, token, body } = call;
    const item = itemOf(call);
    return created(commentShape(world, item, items.addComment(world, item, token.user, body.body ?? '')));
  }),

  route('GET ~/labels', EITHER, (call) =>
    paged(call, call.repo.labels, (label) => labelShape(call.world, call.repo, label)),
  ),
  route('GET ~/labels/{name}', EITHER, ({ world, repo, params }) =>
    labelShape(world, repo, found(items.findLabel(repo.labels, params.name!))),
  ),
  route('POST ~/labels', EITHER, (call) => {
    const { world, repo, body } = call;
    const { name = '', color = 'ededed', description = null } = body;
    demandWriter(call);
    if (items.findLabel(repo.labels, name)) throw invalid('Label', { code: 'already_exists', field: 'name' });
    if (!/^[0-9a-f]{6}$/i.test(color)) throw invalid('Label', { code: 'invalid', field: 'color' });
    const label = Object.assign(items.ensureLabel(world, repo, name), { color, description });
    return created(labelShape(world, repo, label));
  }),
  route('GET ~/issues/{issue_number}/labels', EITHER, (call) =>
    paged(call, labelsOf(call, itemOf(call)), (label) => label),
  ),
  route('POST ~/issues/{issue_number}/labels', EITHER, (call) => {
    demandWriter(call, notAllowed());
    items.addLabels(call.world, itemOf(call), labelNames(call.body.labels ?? call.body));
    return labelsOf(call, itemOf(call));
  }),
  route('DELETE ~/issues/{issue_number}/labels/{name}', EITHER, (call) => {
    demandWriter(call, notAllowed());
    items.removeLabel(call.world, itemOf(call), call.params.name!);
    return labelsOf(call, itemOf(call));
  }),

  route('GET ~/issues/{issue_number}/parent', 'issues', (call) =>
    issueShape(call.world, found(itemOf(call).parent)),
  ),
  route('GET ~/issues/{issue_number}/sub_issues', 'issues', (call) => linked(call, itemOf(call).children)),
  route('POST ~/issues/{issue_number}/sub_issues', 'issues', (call) => {
    const { sub_issue_id: id, replace_parent: replace } = call.body;
    return created(relink(call, id, (parent, child) => items.addSubIssue(parent, child, replace)));
  }),
  route('DELETE ~/issues/{issue_number}/sub_issue', 'issues', (call) =>
    relink(call, call.body.sub_issue_id, (parent, child) =>
      items.removeSubIssue(found(parent.children.find((each) => each === child))),
    ),
  ),
  route('GET ~/issues/{issue_number}/dependencies/blocked_by', 'issues', (call) =>
    linked(call, itemOf(call).blockedBy),
  ),
  route('GET ~/issues/{issue_number}/dependencies/blocking', 'issues', (call) =>
    linked(call, itemOf(call).blocking),
  ),
  route('POST ~/issues/{issue_number}/dependencies/blocked_by', 'issues', (call) =>
    created(relink(call, call.body.issue_id, items.addDependency)),
  ),
  route('DELETE ~/issues/{issue_number}/dependencies/blocked_by/{issue_id}', 'issues', (call) =>
    relink(call, call.params.issue_id, items.removeDependency),
  ),
];
