import { fullName, timestamp, type WorkflowRun } from '../model.ts';
import { found, Refusal } from '../replies.ts';
import { created, demandWriter, paged, route, type Call } from './route.ts';
import { repoPage, repoShape } from './shapes.ts';

const stateOf = ({ approved }: WorkflowRun) =>
  approved ? { status: 'queued', conclusion: null } : { status: 'completed', conclusion: 'action_required' };

function runShape({ world, repo }: Call, run: WorkflowRun) {
  const { id, name, sha, at, pull } = run;
  const url = `${world.api}/repos/${fullName(repo)}/actions/runs/${id}`;
  const parts = ['jobs', 'logs', 'check_suite', 'artifacts', 'cancel', 'rerun', 'workflow'];
  return {
    ...{ id, name, url, node_id: `WFR_${id}`, run_number: 1, workflow_id: 1, event: 'pull_request' },
    ...{ head_sha: sha, head_branch: pull.pull.head, head_commit: null, display_title: pull.title },
    ...{ path: '.github/workflows/ci.yml', created_at: timestamp(at), updated_at: timestamp(at) },
    ...stateOf(run),
    ...Object.fromEntries(parts.map((part) => [`${part}_url`, `${url}/${part}`])),
    html_url: `${repoPage(world, repo)}/actions/runs/${id}`,
    // GitHub leaves this empty for a fork.
    pull_requests: [],
    repository: repoShape(world, repo),
    head_repository: repoShape(world, pull.pull.headRepo),
  };
}

export const actionRoutes = [
  route('GET ~/actions/runs', 'actions', (call) => {
    const { head_sha: sha, status } = call.query;
    const rows = call.repo.workflowRuns.filter(
      (run) => run.sha === (sha ?? run.sha) && (!status || Object.values(stateOf(run)).includes(status)),
    );
    const wrap = (shown: unknown[]) => ({ total_count: rows.length, workflow_runs: shown });
    return paged(call, rows, (run) => runShape(call, run), wrap);
  }),
  route('POST ~/actions/runs/{run_id}/approve', 'actions', (call) => {
    const { world, repo, params } = call;
    demandWriter(call, new Refusal(403, 'Must have admin rights to Repository.'));
    const run = found(repo.workflowRuns.find(({ id }) => id === Number(params.run_id)));
    if (run.approved) throw new Refusal(403, 'This workflow run is not waiting for approval');
    run.approved = true;
    repo.checkRuns.push({
      ...{ id: world.nextId(), sha: run.sha, name: run.name, status: 'queued', conclusion: null },
      ...{ link: null, summary: null, at: world.now() },
    });
    return created({});
  }),
];
