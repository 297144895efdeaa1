import { itemById, runById } from '../ledger/lookup.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { addMessage } from '../ledger/messages.ts';
import { endRun, insertRun, lastRunOf, recordTick, updateRun } from '../ledger/run-records.ts';
import type { Claim, GovernorState, Order } from '../policy/governor/state.ts';
import { surveyOutcome, surveyRecipe } from '../policy/surveys.ts';
import type { Run, RunChange } from '../store/tables/runs.ts';

const TAKING_OVER =
  'Another agent began this task and reached its usage limit. Look at what it left in the workspace, and finish the task.';

function starting({ workspace }: Pick<Run, 'workspace'>): RunChange {
  return {
    state: 'working',
    why: 'Starting.',
    workspace: workspace === 'kept' ? 'present' : workspace,
    keptWork: null,
    parked: false,
  };
}

function start(ledger: Ledger, state: GovernorState, run: Run, backend: string): void {
  updateRun(ledger, run.id, starting(run));
  if (backend === run.backend) return;
  const text = `${state.backend(backend).label} takes over from ${state.backend(run.backend).label}, which is at its limit.`;
  const followUps = run.turns > 0 ? [...run.followUps, TAKING_OVER] : run.followUps;
  updateRun(ledger, run.id, { backend, model: null, followUps }, { action: 'failed-over', text });
  addMessage(ledger, run.id, { kind: 'skep', text });
}

/** Most passes only tell the waiting runs again why they wait. */
export function isNews({ runs }: GovernorState, order: Order): boolean {
  if (order.do !== 'queue') return true;
  const run = runs.find(({ id }) => id === order.run)!;
  return run.state !== 'queued' || run.why !== order.why;
}

/** Only rows change here. The runs' own scheduler starts and ends processes to match them. */
export function obey(ledger: Ledger, state: GovernorState, order: Order): void {
  const run = runById(ledger, order.run);
  const { why } = order;
  switch (order.do) {
    case 'start':
      return start(ledger, state, run, order.backend);
    case 'queue':
      if (run.state !== 'queued')
        updateRun(ledger, run.id, { state: 'queued', why }, { action: 'interrupted', text: why });
      else updateRun(ledger, run.id, { why });
      return;
    case 'park':
      return void updateRun(
        ledger,
        run.id,
        { parked: true, waitsFor: 'answer' },
        { action: 'parked', text: why },
      );
    case 'end':
      return endRun(ledger, run.id, order.state, why, { change: { final: order.final } });
  }
}

export function storeClaim(
  ledger: Ledger,
  { repoId, role, backend, model, issue, why }: Claim,
  level: number,
): void {
  // It has its slot already, so it never stands in the queue.
  const common = {
    repoId,
    role,
    backend,
    model,
    authority: 'level',
    state: 'working',
    startReason: why,
  } as const;
  if (issue) {
    const { run } = ledger.facts.factsOf(issue.itemId);
    // Whatever stopped it is over, so its work and its allowance carry on rather than being paid for again.
    if (run?.state === 'stopped') {
      const again = { ...common, ...starting(run), endedAt: null, anyway: false, backendPinned: false };
      return void updateRun(ledger, run.id, again, { action: 'resumed', text: why });
    }
    const followUps =
      run?.state === 'failed'
        ? [`An earlier try at this failed, and you start afresh. It ended with: ${run.why}`]
        : [];
    return void insertRun(
      ledger,
      { ...common, paths: issue.paths, followUps },
      itemById(ledger, issue.itemId),
    );
  }
  const recipe = surveyRecipe(role);
  const since = lastRunOf(ledger, repoId, recipe, ['done'])?.baseSha;
  const task = since
    ? `Survey this repository. Your last survey was at commit ${since}, so begin with what has changed since.`
    : 'Survey this repository. This is your first look at it.';
  const runId = insertRun(
    ledger,
    { ...common, recipe, task, title: `Survey by ${role}`, outcome: surveyOutcome(role, level) },
    null,
  );
  recordTick(ledger, { repoId, recipe, runId, result: 'Started.' });
}
