import { issuesClosedBy, newComment, openItem, setState, touch } from './items.ts';
import { pullsOf, type Method, type Pull, type Repo, type Review, type User } from './model.ts';
import { invalid, Refusal } from './replies.ts';
import { baseTip, brokenRule, conflicts, rulesFor } from './rules.ts';
import type { World } from './world.ts';

export interface NewPull {
  title: string;
  body?: string | null;
  headRepo: Repo;
  head: string;
  base: string;
  draft?: boolean;
}

export function openPull(world: World, repo: Repo, user: User, details: NewPull): Pull {
  const { title, body, headRepo, head, base, draft = false } = details;
  const [headSha, baseSha] = [headRepo.git.tip(head), repo.git.tip(base)];
  if (!headSha || !baseSha)
    throw invalid('PullRequest', { code: 'invalid', field: baseSha ? 'head' : 'base' });
  const twin = ({ state, pull }: Pull) =>
    state === 'open' && pull.headRepo === headRepo && pull.head === head && pull.base === base;
  if (pullsOf(repo).some(twin))
    throw invalid('PullRequest', {
      message: `A pull request already exists for ${headRepo.owner.login}:${head}.`,
    });
  const item = openItem(world, repo, user, title, body);
  const id = world.nextId();
  item.pull = {
    id,
    headRepo,
    head,
    headSha,
    base,
    baseSha,
    draft,
    reviews: [],
    askedAbout: null,
    merged: null,
  };
  repo.git.setRef(`pull/${item.number}/head`, headSha);
  return item as Pull;
}

/** Open pull requests follow their branch, and close when it or their base is deleted. */
export function followBranches(world: World, pushed: Repo): void {
  for (const item of [pushed, pushed.parent].flatMap((repo) => (repo ? pullsOf(repo) : []))) {
    if (item.state !== 'open') continue;
    const { repo, pull } = item;
    const sha = pull.headRepo.git.tip(pull.head);
    if (!sha || !repo.git.tip(pull.base)) setState(world, item, 'closed');
    if (!sha || sha === pull.headSha) continue;
    Object.assign(pull, { headSha: sha, baseSha: baseTip(item) });
    repo.git.setRef(`pull/${item.number}/head`, sha);
    repo.queue = repo.queue.filter((entry) => entry.pull !== item);
    if (rulesFor(repo, pull.base).dismissStale)
      for (const review of pull.reviews) if (review.state === 'APPROVED') review.state = 'DISMISSED';
    touch(world, item);
  }
}

export function afterPush(world: World, repo: Repo): void {
  repo.pushedAt = world.now();
  followBranches(world, repo);
}

export function moveBranch(world: World, repo: Repo, branch: string, sha: string | null): void {
  repo.git.setRef(`heads/${branch}`, sha);
  afterPush(world, repo);
}

export interface NewReview {
  event?: 'APPROVE' | 'REQUEST_CHANGES' | 'COMMENT';
  body?: string;
  sha?: string;
  comments?: { path: string; line?: number | null; body: string }[];
}

export function addReview(world: World, item: Pull, user: User, details: NewReview): Review {
  const { event, body = '', sha = item.pull.headSha, comments = [] } = details;
  if (user === item.user && event && event !== 'COMMENT') {
    const errors = [
      `Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`,
    ];
    throw new Refusal(422, 'Unprocessable Entity', { errors });
  }
  const states = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' } as const;
  const review: Review = {
    ...newComment(world, user, body),
    state: event ? states[event] : 'PENDING',
    sha,
    comments: comments.map(({ path, line = null, body }) => ({
      ...newComment(world, user, body),
      path,
      line,
    })),
  };
  item.pull.reviews.push(review);
  if (event) touch(world, item);
  return review;
}

export interface MergeOptions {
  method?: Method;
  sha?: string;
  title?: string;
  message?: string;
}

/** Replays each commit that is not a merge. Null if one of them conflicts. */
function rebase(world: World, item: Pull): string | null {
  const { git } = item.repo;
  let tip = baseTip(item);
  for (const sha of git.commits(tip, item.pull.headSha)) {
    const { parents, message, name } = git.describe(sha)!;
    if (parents.length > 1) continue;
    const author = { login: name, at: world.now() };
    // Given the commit's own parent, the tip's tree merges with it exactly as a cherry-pick would.
    const tree = git.mergedTree(git.commitTree(`${tip}^{tree}`, parents, 'Tip', author), sha);
    if (!tree) return null;
    tip = git.commitTree(tree, [tip], message, author);
  }
  return tip;
}

function mergeCommit(world: World, item: Pull, by: User, { method, title, message }: MergeOptions) {
  const { repo, pull, number } = item;
  const base = baseTip(item);
  const tree = repo.git.mergedTree(base, pull.headSha)!;
  if (method === 'rebase') return rebase(world, item);
  if (method === 'squash') {
    const list = repo.git.commits(base, pull.headSha).map((sha) => `* ${repo.git.describe(sha)!.message}`);
    const text = `${title ?? `${item.title} (#${number})`}\n\n${message ?? list.join('\n\n')}`;
    return repo.git.commitTree(tree, [base], text, world.sign(item.user));
  }
  const subject = title ?? `Merge pull request #${number} from ${pull.headRepo.owner.login}/${pull.head}`;
  return repo.git.commitTree(
    tree,
    [base, pull.headSha],
    `${subject}\n\n${message ?? item.title}`,
    world.sign(by),
  );
}

function land(world: World, item: Pull, by: User, options: MergeOptions & { method: Method }): string {
  const { repo, pull } = item;
  const before = baseTip(item);
  const sha = mergeCommit(world, item, by, options);
  if (!sha) throw new Refusal(405, "This branch can't be rebased");
  setState(world, item, 'closed');
  pull.merged = { sha, at: world.now(), by, method: options.method };
  pull.baseSha = before;
  moveBranch(world, repo, pull.base, sha);
  if (pull.base === repo.defaultBranch) {
    const messages = repo.git.commits(before, sha).map((each) => repo.git.describe(each)!.message);
    for (const issue of issuesClosedBy(world, repo, [item.body, ...messages].join('\n.\n')))
      setState(world, issue, 'closed');
  }
  if (repo.deleteBranchOnMerge && pull.headRepo === repo) moveBranch(world, repo, pull.head, null);
  return sha;
}

function demandReady(world: World, item: Pull, sha?: string): void {
  followBranches(world, item.pull.headRepo);
  if (item.state === 'closed') throw new Refusal(405, 'Pull Request is not mergeable');
  if (item.pull.draft) throw new Refusal(405, 'Pull Request is still a draft');
  if (sha && sha !== item.pull.headSha)
    throw new Refusal(409, 'Head branch was modified. Review and try the merge again.');
  if (conflicts(item)) throw new Refusal(405, 'Pull Request is not mergeable');
}

const METHOD_NAMES = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

export function merge(world: World, item: Pull, by: User, options: MergeOptions): string {
  const { repo, pull } = item;
  const { method = 'merge' } = options;
  demandReady(world, item, options.sha);
  const rules = rulesFor(repo, pull.base, by);
  if (!repo.methods.includes(method) || !rules.allows(method))
    throw new Refusal(405, `${METHOD_NAMES[method]} are not allowed on this repository.`);
  const broken = rules.queueMethod ? 'Changes must be made through the merge queue' : brokenRule(item, by);
  const byRuleset = repo.rulesets.some(({ branch }) => branch === pull.base);
  if (broken)
    throw new Refusal(405, byRuleset ? `Repository rule violations found\n\n${broken}\n\n` : broken);
  return land(world, item, by, { ...options, method });
}

export const isQueued = (item: Pull) => item.repo.queue.some(({ pull }) => pull === item);

export function enqueue(world: World, item: Pull, by: User, sha?: string): void {
  demandReady(world, item, sha);
  if (!rulesFor(item.repo, item.pull.base).queueMethod)
    throw new Refusal(405, `No merge queue found for branch '${item.pull.base}'`);
  const broken = isQueued(item) ? 'Pull request is already in the queue' : brokenRule(item);
  if (broken) throw new Refusal(405, broken);
  item.repo.queue.push({ pull: item, by, at: world.now() });
}

/** Merges in order, and throws out those that `fail` or now conflict. Returns the numbers merged. */
export function drainQueue(world: World, repo: Repo, fail: number[]): number[] {
  return repo.queue.splice(0).flatMap(({ pull: item, by }) => {
    if (fail.includes(item.number) || conflicts(item)) return [];
    land(world, item, by, { method: rulesFor(repo, item.pull.base).queueMethod ?? 'merge' });
    return item.number;
  });
}

export function updateBranch(world: World, item: Pull, by: User): void {
  const { repo, pull } = item;
  const tree = repo.git.mergedTree(baseTip(item), pull.headSha);
  if (!tree) return;
  const message = `Merge branch '${pull.base}' into ${pull.head}`;
  const sha = repo.git.commitTree(tree, [pull.headSha, baseTip(item)], message, world.sign(by));
  moveBranch(world, pull.headRepo, pull.head, sha);
}

export function retarget(world: World, item: Pull, base: string): void {
  item.pull.base = base;
  item.pull.baseSha = baseTip(item);
  touch(world, item);
}
