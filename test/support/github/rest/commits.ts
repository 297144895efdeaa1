import { timestamp, type CheckRun, type Repo, type Status } from '../model.ts';
import { moveBranch } from '../pulls.ts';
import { found, Refusal, Reply } from '../replies.ts';
import { combine, latestCheckRuns, latestStatuses, rulesFor } from '../rules.ts';
import type { World } from '../world.ts';
import { created, demandWriter, paged, pullOf, route, type Call } from './route.ts';
import { repoPage, repoShape, repoUrl, userShape } from './shapes.ts';

export function commitShape(world: World, repo: Repo, sha: string) {
  const { tree, parents, name, email, at, message } = repo.git.describe(sha)!;
  const root = repoUrl(world, repo);
  const person = { name, email, date: timestamp(at) };
  return {
    sha,
    node_id: `C_${sha}`,
    url: `${root}/commits/${sha}`,
    html_url: `${repoPage(world, repo)}/commit/${sha}`,
    comments_url: `${root}/commits/${sha}/comments`,
    commit: {
      url: `${root}/git/commits/${sha}`,
      author: person,
      committer: person,
      message,
      comment_count: 0,
      tree: { sha: tree, url: `${root}/git/trees/${tree}` },
    },
    author: null,
    committer: null,
    parents: parents.map((parent) => ({ sha: parent, url: `${root}/commits/${parent}` })),
  };
}

const statusShape = ({ world, repo }: Call, status: Status) => ({
  id: status.id,
  node_id: `SC_${status.id}`,
  url: `${repoUrl(world, repo)}/statuses/${status.sha}`,
  avatar_url: null,
  state: status.state,
  context: status.context,
  description: status.description,
  target_url: status.link,
  created_at: timestamp(status.at),
  updated_at: timestamp(status.at),
});

const checkRunShape = ({ world, repo }: Call, run: CheckRun) => ({
  id: run.id,
  node_id: `CR_${run.id}`,
  name: run.name,
  head_sha: run.sha,
  external_id: '',
  url: `${repoUrl(world, repo)}/check-runs/${run.id}`,
  html_url: run.link ?? `${repoPage(world, repo)}/runs/${run.id}`,
  details_url: run.link,
  status: run.status,
  conclusion: run.conclusion,
  started_at: timestamp(run.at),
  completed_at: run.conclusion && timestamp(run.at),
  output: {
    title: run.summary,
    summary: run.summary,
    text: null,
    annotations_count: run.job?.annotations.length ?? 0,
    annotations_url: `${repoUrl(world, repo)}/check-runs/${run.id}/annotations`,
  },
  check_suite: { id: repo.id },
  app: run.job
    ? {
        ...{
          id: 15368,
          node_id: 'A_15368',
          slug: 'github-actions',
          name: 'GitHub Actions',
          description: null,
        },
        ...{ owner: userShape(world, repo.owner), external_url: world.url, html_url: world.url },
        ...{ created_at: timestamp(0), updated_at: timestamp(0), permissions: {}, events: [] },
      }
    : null,
  pull_requests: [],
});

const checkRunOf = ({ repo, params }: Call) =>
  found(repo.checkRuns.find(({ id }) => id === Number(params.check_run_id ?? params.job_id)));

function commitOf({ repo }: Call, ref = '', status = 422): string {
  const sha = repo.git.resolve(ref);
  if (!sha) throw new Refusal(status, `No commit found for SHA: ${ref}`);
  return sha;
}

function refShape({ world, repo }: Call, name: string) {
  const [sha, root] = [found(repo.git.ref(name)), repoUrl(world, repo)];
  const object = { type: 'commit', sha, url: `${root}/git/commits/${sha}` };
  return { ref: `refs/${name}`, node_id: `REF_${name}`, url: `${root}/git/refs/${name}`, object };
}

function compare(call: Call) {
  const { world, repo, params } = call;
  const [from, to] = params.basehead!.split('...');
  const [base, head] = [commitOf(call, from, 404), commitOf(call, to, 404)];
  const [ahead, behind] = [repo.git.commits(base, head), repo.git.commits(head, base).length];
  const page = `${repoPage(world, repo)}/compare/${base}...${head}`;
  const render = (sha: string) => commitShape(world, repo, sha);
  return paged(call, ahead, render, (commits) => ({
    url: `${repoUrl(world, repo)}/compare/${base}...${head}`,
    ...{ html_url: page, permalink_url: page, diff_url: `${page}.diff`, patch_url: `${page}.patch` },
    base_commit: render(base),
    merge_base_commit: render(found(repo.git.mergeBase(base, head))),
    status: ahead.length ? (behind ? 'diverged' : 'ahead') : behind ? 'behind' : 'identical',
    ahead_by: ahead.length,
    behind_by: behind,
    total_commits: ahead.length,
    commits,
  }));
}

export const commitRoutes = [
  route('GET ~/commits/{ref}/status', 'statuses', (call) => {
    const { world, repo, params } = call;
    const sha = commitOf(call, params.ref, 404);
    const rows = latestStatuses(repo, sha);
    const url = `${repoUrl(world, repo)}/commits/${sha}`;
    const whole = { sha, state: combine(rows.map(({ state }) => state)), total_count: rows.length };
    const links = { repository: repoShape(world, repo), commit_url: url, url: `${url}/status` };
    return paged(
      call,
      rows,
      (row) => statusShape(call, row),
      (statuses) => ({ ...whole, statuses, ...links }),
    );
  }),
  route('GET ~/commits/{ref}/check-runs', 'checks', (call) => {
    const { filter, check_name: name, status } = call.query;
    const sha = commitOf(call, call.params.ref);
    const rows = (filter === 'all' ? call.repo.checkRuns : latestCheckRuns(call.repo, sha))
      .filter(
        (run) => run.sha === sha && run.name === (name ?? run.name) && run.status === (status ?? run.status),
      )
      .sort((one, other) => other.id - one.id);
    const wrap = (shown: unknown[]) => ({ total_count: rows.length, check_runs: shown });
    return paged(call, rows, (run) => checkRunShape(call, run), wrap);
  }),
  route('GET ~/check-runs/{check_run_id}', 'checks', (call) => checkRunShape(call, checkRunOf(call))),
  route('GET ~/check-runs/{check_run_id}/annotations', 'checks', (call) => {
    const run = checkRunOf(call);
    return paged(call, run.job?.annotations ?? [], ({ path, line, message }) => ({
      ...{ path, message, start_line: line, end_line: line, start_column: null, end_column: null },
      ...{ annotation_level: 'failure', title: null, raw_details: null },
      blob_href: `${repoPage(call.world, call.repo)}/blob/${run.sha}/${path}`,
    }));
  }),
  route('GET ~/actions/jobs/{job_id}/logs', 'actions', (call) => {
    const { logUrl } = found(checkRunOf(call).job);
    if (!logUrl) throw new Refusal(410, 'Gone');
    return new Reply(302, undefined, { location: logUrl });
  }),
  route('POST ~/statuses/{sha}', 'statuses', (call) => {
    const { world, repo, token, body } = call;
    demandWriter(call);
    const { state, context = 'default', description = null, target_url: link = null } = body;
    const sha = commitOf(call, call.params.sha);
    const status = { id: world.nextId(), sha, state, context, description, link, at: world.now() };
    repo.statuses.push(status);
    return created({ ...statusShape(call, status), creator: userShape(world, token.user) });
  }),
  route('GET ~/commits/{ref}', 'contents', (call) =>
    commitShape(call.world, call.repo, commitOf(call, call.params.ref)),
  ),
  route('GET ~/pulls/{pull_number}/commits', 'pull_requests', (call) => {
    const { repo, pull } = pullOf(call);
    const commits = repo.git.commits(pull.baseSha, pull.headSha).slice(0, 250);
    return paged(call, commits, (sha) => commitShape(call.world, repo, sha));
  }),
  route('GET ~/compare/{basehead}', 'contents', compare),

  route('GET ~/git/ref/{ref}', 'contents', (call) => refShape(call, call.params.ref!)),
  route('POST ~/git/refs', 'contents', (call) => {
    const { world, repo, body } = call;
    demandWriter(call);
    const branch = /^refs\/heads\/(?!.*\.\.)([\w./-]+)$/.exec(body.ref)?.[1];
    if (!branch) throw new Refusal(422, `${body.ref} is not a valid ref name.`);
    if (repo.git.tip(branch)) throw new Refusal(422, 'Reference already exists');
    moveBranch(world, repo, branch, commitOf(call, body.sha));
    return created(refShape(call, `heads/${branch}`));
  }),
  route('DELETE ~/git/refs/{ref}', 'contents', (call) => {
    const { world, repo, params } = call;
    demandWriter(call);
    const branch = /^heads\/(.+)/.exec(params.ref!)?.[1];
    if (!branch || !repo.git.tip(branch)) throw new Refusal(422, 'Reference does not exist');
    if (branch === repo.defaultBranch) throw new Refusal(422, 'Cannot delete the default branch');
    if (rulesFor(repo, branch).any) throw new Refusal(422, 'Cannot delete this protected branch');
    moveBranch(world, repo, branch, null);
    return new Reply(204);
  }),
];
