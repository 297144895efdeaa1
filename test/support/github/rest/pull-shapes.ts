import { association } from '../access.ts';
import { timestamp, timestampOrNull, type Pull, type Repo, type Review } from '../model.ts';
import { askMergeState } from '../rules.ts';
import type { World } from '../world.ts';
import { itemFields, itemPage, repoShape, repoUrl, times, userShape } from './shapes.ts';

const pullUrl = (world: World, item: Pull) => `${repoUrl(world, item.repo)}/pulls/${item.number}`;
const hrefs = (links: Record<string, string>) =>
  Object.fromEntries(Object.entries(links).map(([name, href]) => [name, { href }]));

/** A row of the list, which says nothing of mergeability. */
export function pullRow(world: World, item: Pull) {
  const { repo, pull } = item;
  const [root, url, fields] = [repoUrl(world, repo), pullUrl(world, item), itemFields(world, item)];
  const end = (of: Repo, ref: string, sha: string) => ({
    label: `${of.owner.login}:${ref}`,
    ref,
    sha,
    user: userShape(world, of.owner),
    repo: repoShape(world, of),
  });
  const links = {
    issue: `${root}/issues/${item.number}`,
    commits: `${url}/commits`,
    review_comments: `${url}/comments`,
    review_comment: `${root}/pulls/comments{/number}`,
    statuses: `${root}/statuses/${pull.headSha}`,
  };
  return {
    id: pull.id,
    url,
    ...fields,
    ...Object.fromEntries(Object.entries(links).map(([name, link]) => [`${name}_url`, link])),
    diff_url: `${fields.html_url}.diff`,
    patch_url: `${fields.html_url}.patch`,
    draft: pull.draft,
    head: end(pull.headRepo, pull.head, pull.headSha),
    base: end(repo, pull.base, pull.baseSha),
    merged_at: timestampOrNull(pull.merged?.at),
    merge_commit_sha: pull.merged?.sha ?? null,
    auto_merge: null,
    ...(pull.stack && {
      stack: {
        base: { ref: pull.stack[0]!.pull.base, sha: pull.stack[0]!.pull.baseSha },
        size: pull.stack.length,
        position: pull.stack.indexOf(item) + 1,
      },
    }),
    requested_reviewers: [],
    _links: hrefs({ ...links, self: url, html: fields.html_url, comments: fields.comments_url }),
  };
}

export function pullShape(world: World, item: Pull) {
  const { repo, pull } = item;
  const state = askMergeState(item);
  const changes = repo.git.changes(pull.baseSha, pull.headSha);
  return {
    ...pullRow(world, item),
    merged: pull.merged !== null,
    merged_by: pull.merged && userShape(world, pull.merged.by),
    mergeable: state === 'unknown' ? null : state !== 'dirty',
    mergeable_state: state,
    maintainer_can_modify: false,
    comments: item.comments.length,
    review_comments: pull.reviews.flatMap((review) => review.comments).length,
    commits: repo.git.commits(pull.baseSha, pull.headSha).length,
    additions: changes.reduce((sum, file) => sum + file.additions, 0),
    deletions: changes.reduce((sum, file) => sum + file.deletions, 0),
    changed_files: changes.length,
  };
}

export function reviewShape(world: World, item: Pull, review: Review) {
  const html = `${itemPage(world, item)}#pullrequestreview-${review.id}`;
  return {
    id: review.id,
    node_id: `PRR_${review.id}`,
    user: userShape(world, review.user),
    author_association: association(item.repo, review.user),
    body: review.body,
    state: review.state,
    commit_id: review.sha,
    ...(review.state !== 'PENDING' && { submitted_at: timestamp(review.createdAt) }),
    html_url: html,
    pull_request_url: pullUrl(world, item),
    _links: hrefs({ html, pull_request: pullUrl(world, item) }),
  };
}

export const reviewComments = (item: Pull) =>
  item.pull.reviews.flatMap((review) => review.comments.map((comment) => ({ ...comment, review, item })));

export function reviewCommentShape(world: World, comment: ReturnType<typeof reviewComments>[number]) {
  const { id, item, review, line } = comment;
  const self = `${repoUrl(world, item.repo)}/pulls/comments/${id}`;
  const html = `${itemPage(world, item)}#discussion_r${id}`;
  return {
    id,
    node_id: `PRRC_${id}`,
    url: self,
    html_url: html,
    pull_request_url: pullUrl(world, item),
    pull_request_review_id: review.id,
    user: userShape(world, comment.user),
    author_association: association(item.repo, comment.user),
    body: comment.body,
    path: comment.path,
    diff_hunk: '',
    position: line ?? 1,
    original_position: line ?? 1,
    ...(line === null ? { subject_type: 'file' } : { subject_type: 'line', line, original_line: line }),
    commit_id: review.sha,
    original_commit_id: review.sha,
    ...times(comment),
    _links: hrefs({ self, html, pull_request: pullUrl(world, item) }),
  };
}
