import { randomUUID } from 'node:crypto';
import { demand } from '../access.ts';
import { edit, setState } from '../items.ts';
import { pullsOf, sameName, type Pull } from '../model.ts';
import * as pulls from '../pulls.ts';
import { found, invalid, notFound, Refusal, Reply } from '../replies.ts';
import { conflicts, isBehind, rulesFor } from '../rules.ts';
import type { MergeRequest } from '../world.ts';
import { pullRow, pullShape, reviewComments, reviewCommentShape, reviewShape } from './pull-shapes.ts';
import { created, demandWriter, inState, ordered, paged, pullOf, route, type Call } from './route.ts';
import { itemPage } from './shapes.ts';

const DAY = 86_400_000;

const mergeOptions = ({ body }: Call): pulls.MergeOptions => ({
  sha: body.sha,
  method: body.merge_method,
  title: body.commit_title,
  message: body.commit_message,
});

const result = (status: string, message: string, more = {}) => ({ status, details: { message, ...more } });

function mergeInBackground(call: Call, item: Pull, sha: string) {
  const { world, repo, token, body } = call;
  const { merge_action: action = 'default' } = body;
  try {
    if (action === 'merge_queue' || (action === 'default' && rulesFor(repo, item.pull.base).queueMethod)) {
      pulls.enqueue(world, item, token.user, sha);
      return result('enqueued', 'Pull request is in the merge queue.');
    }
    const options = { ...mergeOptions(call), sha, method: body.merge_method ?? repo.methods[0] };
    for (const layer of item.pull.stack ?? []) {
      if (layer.state === 'open') pulls.retarget(world, layer, item.pull.stack![0]!.pull.base);
      if (layer === item) break;
      if (layer.state === 'open') pulls.merge(world, layer, token.user, { method: options.method });
    }
    return result('merged', 'Pull request was merged.', {
      sha: pulls.merge(world, item, token.user, options),
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const conflict = item.state === 'open' && conflicts(item);
    return result(
      'failed',
      conflict ? 'Merge conflict: the pull request could not be merged.' : error.message,
    );
  }
}

function mergeAsync(call: Call) {
  const { world, body } = call;
  if (!world.switches.mergeAsync) throw notFound();
  demandWriter(call);
  const item = pullOf(call);
  const { merged, draft, headSha } = item.pull;
  if (merged) return result('merged', 'Pull request is already merged.', { sha: merged.sha });
  if (pulls.isQueued(item)) return result('enqueued', 'Pull request is already in the merge queue.');
  if (item.state === 'closed' || draft)
    return new Reply(400, result('failed', `Pull request is ${draft ? 'a draft' : 'closed'}.`));
  const earlier = [...world.mergeRequests.values()].find((each) => each.pull === item && !each.result);
  if (earlier)
    return new Reply(
      409,
      result('pending', 'A merge request already exists for this pull request.', earlier.pending),
    );
  const pending = {
    uuid: randomUUID(),
    merge_method: body.merge_method ?? 'default',
    merge_action: body.merge_action ?? 'default',
    expected_head_sha: body.sha ?? headSha,
  };
  const request: MergeRequest = { pull: item, pending, result: null, polled: false, at: world.now() };
  world.mergeRequests.set(pending.uuid, request);
  world.background.push(() => (request.result = mergeInBackground(call, item, pending.expected_head_sha)));
  return new Reply(202, result('pending', 'Merge request enqueued.', pending));
}

function createPull(call: Call) {
  const { world, repo, token, body } = call;
  const [head = '', owner = repo.owner.login] = `${body.head}`.split(':').reverse();
  const headRepo = [...world.repos.values()].find(
    (each) => (each === repo || each.parent === repo) && sameName(each.owner.login, owner),
  );
  if (!headRepo) throw invalid('PullRequest', { code: 'invalid', field: 'head' });
  if (headRepo === repo) demandWriter(call, invalid('PullRequest', { message: 'must be a collaborator' }));
  const [headSha, baseSha] = [headRepo.git.tip(head), repo.git.tip(`${body.base}`)];
  if (headSha && baseSha && repo.git.commits(baseSha, headSha).length === 0)
    throw invalid('PullRequest', { message: `No commits between ${body.base} and ${head}` });
  return created(
    pullShape(world, pulls.openPull(world, repo, token.user, { title: '', ...body, headRepo, head })),
  );
}

const commentPage = (call: Call, rows: ReturnType<typeof reviewComments>) =>
  paged(call, ordered(call, rows, 'asc'), (row) => reviewCommentShape(call.world, row));

export const pullRoutes = [
  route('GET ~/pulls', 'pull_requests', (call) => {
    const { head, base, sort = 'created' } = call.query;
    // GitHub ignores a head that lacks its owner.
    const rows = pullsOf(call.repo).filter(
      (item) =>
        inState(call, item) &&
        (!base || item.pull.base === base) &&
        (!head?.includes(':') || head === `${item.pull.headRepo.owner.login}:${item.pull.head}`),
    );
    return paged(call, ordered(call, rows, sort === 'created' ? 'desc' : 'asc'), (item) =>
      pullRow(call.world, item),
    );
  }),
  route('POST ~/pulls', 'pull_requests', createPull),
  route('GET ~/pulls/{pull_number}', 'pull_requests|contents', (call) => pullShape(call.world, pullOf(call))),
  route('PATCH ~/pulls/{pull_number}', 'pull_requests', (call) => {
    const { world, repo, token, body } = call;
    const item = pullOf(call);
    if (item.user !== token.user) demandWriter(call);
    if (body.base && !repo.git.tip(body.base))
      throw invalid('PullRequest', { code: 'invalid', field: 'base' });
    edit(world, item, body);
    if (body.base) pulls.retarget(world, item, body.base);
    if (body.state) setState(world, item, body.state);
    return pullShape(world, item);
  }),

  route('GET ~/pulls/{pull_number}/reviews', 'pull_requests', (call) => {
    const item = pullOf(call);
    const rows = item.pull.reviews.filter(
      ({ state, user }) => state !== 'PENDING' || user === call.token?.user,
    );
    return paged(call, rows, (review) => reviewShape(call.world, item, review));
  }),
  route('POST ~/pulls/{pull_number}/reviews', 'pull_requests', (call) => {
    const { world, token, body } = call;
    const review = pulls.addReview(world, pullOf(call), token.user, { ...body, sha: body.commit_id });
    return reviewShape(world, pullOf(call), review);
  }),
  route('GET ~/pulls/comments', 'pull_requests', (call) =>
    commentPage(call, pullsOf(call.repo).flatMap(reviewComments)),
  ),
  route('GET ~/pulls/{pull_number}/comments', 'pull_requests', (call) =>
    commentPage(call, reviewComments(pullOf(call))),
  ),
  route('GET ~/pulls/{pull_number}/reviews/{review_id}/comments', 'pull_requests', (call) =>
    commentPage(
      call,
      reviewComments(pullOf(call)).filter(({ review }) => review.id === Number(call.params.review_id)),
    ),
  ),

  route('PUT ~/pulls/{pull_number}/update-branch', 'pull_requests', (call) => {
    const { world, token, body } = call;
    const item = pullOf(call);
    const { headRepo, headSha } = item.pull;
    demandWriter(
      { ...call, repo: headRepo },
      new Refusal(403, "user doesn't have permission to update head repository"),
    );
    demand(token, headRepo, 'contents', 'write');
    if ((body.expected_head_sha ?? headSha) !== headSha)
      throw new Refusal(422, "expected head sha didn't match current head ref.");
    if (item.state === 'closed' || !isBehind(item))
      throw new Refusal(422, 'There are no new commits on the base branch.');
    if (conflicts(item)) throw new Refusal(422, 'merge conflict between base and head');
    world.background.push(() => pulls.updateBranch(world, item, token.user));
    return new Reply(202, { message: 'Updating pull request branch.', url: itemPage(world, item) });
  }),
  route('GET ~/pulls/{pull_number}/merge', 'pull_requests', (call) =>
    found(pullOf(call).pull.merged && new Reply(204)),
  ),
  route('PUT ~/pulls/{pull_number}/merge', 'contents', (call) => {
    demandWriter(call);
    if (pullOf(call).pull.stack)
      throw new Refusal(405, 'Stacked pull requests must be merged asynchronously.');
    const sha = pulls.merge(call.world, pullOf(call), call.token.user, mergeOptions(call));
    return { sha, merged: true, message: 'Pull Request successfully merged' };
  }),
  route('PUT ~/pulls/{pull_number}/merge-async', 'contents', mergeAsync),
  route('GET ~/pulls/{pull_number}/merge-async/{uuid}', 'contents', (call) => {
    const request = found(call.world.mergeRequests.get(call.params.uuid!));
    if (request.pull !== pullOf(call) || request.at + DAY < call.world.now()) throw notFound();
    // The first poll is always too early, so that a client has to ask again.
    const outcome = request.polled && request.result;
    request.polled = true;
    return outcome || result('pending', 'Merge request is in progress.', request.pending);
  }),
];
