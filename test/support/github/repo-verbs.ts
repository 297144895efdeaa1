import { randomUUID } from 'node:crypto';
import type { Files } from '../git.ts';
import * as items from './items.ts';
import { fullName, isPull, pullsOf } from './model.ts';
import type {
  Account,
  CheckRun,
  Item,
  Method,
  Protection,
  Repo,
  RepoSettings,
  Role,
  Ruleset,
  Status,
} from './model.ts';
import * as pulls from './pulls.ts';
import { pullRow } from './rest/pull-shapes.ts';
import { commentShape, issueShape } from './rest/shapes.ts';
import type { World } from './world.ts';

export type Api = <Body = any>(method: string, path: string, body?: unknown, as?: Account) => Promise<Body>;

type CheckState =
  | ('queued' | 'in_progress' | 'waiting')
  | ('success' | 'failure' | 'neutral' | 'cancelled' | 'skipped' | 'timed_out' | 'action_required');

/** An issue of this repository, or of the one named. */
type IssueRef = number | { repo: string; number: number };

interface Opening {
  title: string;
  body?: string;
  labels?: string[];
  as?: Account;
}

/** What people do on the site. None of it but `api` is a request, so none is logged or charged. */
export function repoVerbs(world: World, repo: Repo, api: Api) {
  function itemAt(ref: IssueRef): Item {
    const item = typeof ref === 'number' ? repo.items.get(ref) : world.named(ref.repo)?.items.get(ref.number);
    if (!item) throw new Error(`${fullName(repo)} has no item ${JSON.stringify(ref)}.`);
    return item;
  }

  function pullAt(number: number) {
    const item = itemAt(number);
    if (!isPull(item)) throw new Error(`#${number} is not a pull request.`);
    return item;
  }

  function commitTo(target: Repo, branch: string, files: Files, message: string, as: Account, from?: string) {
    const parent = target.git.tip(branch) ?? repo.git.tip(from ?? repo.defaultBranch);
    const sha = target.git.commitFiles(branch, parent, files, message, world.sign(world.user(as)));
    pulls.afterPush(world, target);
    return sha;
  }

  function forkOf(as: Account): Repo {
    const owner = world.user(as);
    const existing = [...world.repos.values()].find((each) => each.parent === repo && each.owner === owner);
    return existing ?? world.addRepo(owner, repo.name, repo, repo);
  }

  const pullView = (number: number) => {
    const item = pullAt(number);
    const { merged } = item.pull;
    return {
      ...pullRow(world, item),
      merged: !!merged,
      mergedBy: merged?.method,
      queued: pulls.isQueued(item),
    };
  };
  const commentWith = (id: number) =>
    [...repo.items.values()].flatMap(({ comments }) => comments).find((comment) => comment.id === id)!;

  return {
    id: repo.id,
    /** Its present name. */
    get name() {
      return fullName(repo);
    },
    get cloneUrl() {
      return `${world.url}/${fullName(repo)}.git`;
    },
    /** As the server's `api`, with the path below this repository's. */
    api: ((method, path, body, as) => api(method, `/repos/${fullName(repo)}${path}`, body, as)) as Api,
    /** Runs git in the bare repository, to look at it. */
    git: (...args: string[]) => repo.git.run(args).trim(),

    tip: async (of = repo.defaultBranch) => repo.git.tip(of),
    branches: async () => repo.git.branches(),
    readFile: async (path: string, of = repo.defaultBranch) => repo.git.run(['show', `${of}:${path}`]),
    /** Commits to the branch, which starts from the default branch if it is new. No rule stops this. */
    commit: async (to: string, files: Files, message = 'Change files') =>
      commitTo(repo, to, files, message, 'maintainer'),
    /** Commits to a pull request's branch, in a fork too. */
    async commitToPull(number: number, files: Files, message = 'Change files') {
      const { pull, user } = pullAt(number);
      return commitTo(pull.headRepo, pull.head, files, message, user.login);
    },
    deleteBranch: async (branch: string) => pulls.moveBranch(world, repo, branch, null),

    async openIssue({ title, body, labels = [], as = 'maintainer' }: Opening): Promise<number> {
      const item = items.openItem(world, repo, world.user(as), title, body);
      items.addLabels(world, item, labels);
      return item.number;
    },
    /** A person's pull request from a new branch. An outsider's comes from their fork unless told otherwise. */
    async openPull(
      pull: Opening & { files?: Files; branch?: string; base?: string; fork?: boolean; draft?: boolean },
    ) {
      const { title, body, draft, labels = [], base = repo.defaultBranch } = pull;
      const { as = pull.fork ? 'outsider' : 'collaborator', fork = as === 'outsider' } = pull;
      const {
        branch: head = `topic-${randomUUID().slice(0, 8)}`,
        files = { [`${head}.txt`]: `${title}\n` },
      } = pull;
      const headRepo = fork ? forkOf(as) : repo;
      const headSha = commitTo(headRepo, head, files, title, as, base);
      const item = pulls.openPull(world, repo, world.user(as), { title, body, headRepo, head, base, draft });
      items.addLabels(world, item, labels);
      return { number: item.number, headSha, branch: head };
    },

    comment: async (number: number, body: string, as: Account = 'maintainer') => ({
      id: items.addComment(world, itemAt(number), world.user(as), body).id,
    }),
    /** The address that a text would give for a file, which is at an address from a log store. */
    upload(stored: string) {
      const path = `/user-attachments/assets/${randomUUID()}`;
      repo.uploads.set(path, stored);
      return `${world.url}${path}`;
    },
    /** As on GitHub, editing or deleting a comment leaves its item's `updated_at` alone. */
    editComment: async (id: number, body: string) =>
      void Object.assign(commentWith(id), { body, updatedAt: world.now() }),
    async deleteComment(id: number) {
      for (const item of repo.items.values()) item.comments = item.comments.filter((each) => each.id !== id);
    },
    async review(number: number, review: pulls.NewReview & { as?: Account } = {}) {
      const { as = 'collaborator', event = 'APPROVE' } = review;
      return { id: pulls.addReview(world, pullAt(number), world.user(as), { ...review, event }).id };
    },
    async dismissReview(number: number, id: number) {
      pullAt(number).pull.reviews.find((review) => review.id === id)!.state = 'DISMISSED';
      items.touch(world, itemAt(number));
    },
    label: async (number: number, label: string) => items.addLabels(world, itemAt(number), [label]),
    unlabel: async (number: number, label: string) => items.removeLabel(world, itemAt(number), label),
    renameLabel: async (from: string, to: string) => void (items.findLabel(repo.labels, from)!.name = to),
    assign: async (number: number, ...logins: (Account | Account[])[]) =>
      items.assign(world, itemAt(number), logins.flat()),
    async edit(number: number, change: { title?: string; body?: string; draft?: boolean; base?: string }) {
      items.edit(world, itemAt(number), change);
      if (change.base) pulls.retarget(world, pullAt(number), change.base);
      if (change.draft === undefined) return;
      pullAt(number).pull.draft = change.draft;
      items.touch(world, itemAt(number));
    },
    close: async (number: number, reason?: 'completed' | 'not_planned') =>
      items.setState(world, itemAt(number), 'closed', reason),
    reopen: async (number: number) => items.setState(world, itemAt(number), 'open'),
    delete: async (number: number) => items.deleteIssue(itemAt(number)),
    /** Returns the issue's number in the other repository. */
    async transfer(number: number, to: string | { name: string }) {
      const item = itemAt(number);
      items.transferIssue(world, item, world.named(typeof to === 'string' ? to : to.name)!);
      return item.number;
    },
    addSubIssue: async (parent: number, child: IssueRef) => items.addSubIssue(itemAt(parent), itemAt(child)),
    removeSubIssue: async (child: IssueRef) => items.removeSubIssue(itemAt(child)),
    addDependency: async (number: number, blockedBy: IssueRef) =>
      items.addDependency(itemAt(number), itemAt(blockedBy)),
    removeDependency: async (number: number, blockedBy: IssueRef) =>
      items.removeDependency(itemAt(number), itemAt(blockedBy)),

    async status(
      sha: string,
      context: string,
      state: Status['state'],
      link: string | null = null,
      description: string | null = null,
    ) {
      repo.statuses.push({
        id: world.nextId(),
        sha,
        context,
        state,
        link,
        description,
        at: world.now(),
      });
    },
    /** A later run of the same name takes the earlier one's place. */
    async checkRun(
      sha: string,
      name: string,
      state: CheckState,
      link: string | null = null,
      summary: string | null = null,
    ) {
      const running = ['queued', 'in_progress', 'waiting'].includes(state);
      const progress = running
        ? { status: state, conclusion: null }
        : { status: 'completed', conclusion: state };
      repo.checkRuns.push({ id: world.nextId(), sha, name, ...progress, link, summary, at: world.now() });
    },
    /** A workflow that waits for a maintainer's approval, on the pull request's present head. */
    async holdWorkflow(number: number, name: string) {
      const pull = pullAt(number);
      const sha = pull.pull.headSha;
      repo.workflowRuns.push({ id: world.nextId(), name, pull, sha, approved: false, at: world.now() });
    },
    approvedWorkflows: async () =>
      repo.workflowRuns.filter(({ approved }) => approved).map(({ name, sha }) => ({ name, sha })),
    /** A failed job of GitHub Actions, whose log is at an address from a log store. */
    async failJob(sha: string, name: string, job: Partial<CheckRun['job']> = {}) {
      repo.checkRuns.push({
        ...{ id: world.nextId(), sha, name, status: 'completed', conclusion: 'failure' },
        ...{ link: null, summary: null, at: world.now(), job: { logUrl: null, annotations: [], ...job } },
      });
    },
    merge: async (number: number, method?: Method, as: Account = 'maintainer') =>
      pulls.merge(world, pullAt(number), world.user(as), { method }),
    /** Lowest first. Merging one of them then merges those below it too. */
    async stack(...numbers: number[]) {
      const stack = numbers.map(pullAt);
      for (const { pull } of stack) pull.stack = stack;
    },
    /** Merges what is queued, but throws out the numbers in `fail`. Returns the numbers merged. */
    drainQueue: async ({ fail = [] }: { fail?: number[] } = {}) => pulls.drainQueue(world, repo, fail),

    /** Classic protection, in place of any that the branch had. */
    async protect({ branch = repo.defaultBranch, ...rules }: Partial<Protection> = {}) {
      repo.protections = [...repo.protections.filter((each) => each.branch !== branch), { branch, ...rules }];
    },
    /** Adds a ruleset. They add up. */
    async ruleset(rules: Partial<Ruleset>) {
      repo.rulesets.push({ id: world.nextId(), branch: repo.defaultBranch, ...rules });
    },
    clearRules: async () => void Object.assign(repo, { protections: [], rulesets: [] }),
    async configure(settings: Partial<RepoSettings>) {
      repo.git.setHead(Object.assign(repo, settings).defaultBranch);
    },
    async setRole(account: Account, role: Role | null) {
      if (role) repo.roles.set(world.user(account), role);
      else repo.roles.delete(world.user(account));
    },
    /** To `name` or `owner/name`. The old name redirects. */
    async rename(to: string) {
      const [name = '', owner = repo.owner.login] = to.split('/').reverse();
      Object.assign(repo, { name, owner: world.user(owner, 'Organization') });
      world.names.set(fullName(repo).toLowerCase(), repo);
    },
    async deleteRepo() {
      world.repos.delete(repo.id);
      for (const [name, named] of world.names) if (named === repo) world.names.delete(name);
    },

    issue: async (number: number) => issueShape(world, itemAt(number)),
    /** A row of GitHub's list, with `merged`, the method that it was `mergedBy`, and `queued`. */
    pull: async (number: number) => pullView(number),
    /** Of any state, newest first, as are `pulls`. */
    issues: async () =>
      [...repo.items.values()].flatMap((item) => (item.pull ? [] : issueShape(world, item))).reverse(),
    pulls: async () =>
      pullsOf(repo)
        .map(({ number }) => pullView(number))
        .reverse(),
    comments: async (number: number) =>
      itemAt(number).comments.map((each) => commentShape(world, itemAt(number), each)),
  };
}
