import { assignmentOf } from '../assignment.ts';
import { nextMode } from '../cadence.ts';
import { Agenda } from './agenda.ts';
import { hasWaited, isUnattended } from './attendance.ts';
import { claimIssues, claimSurveys } from './claims.ts';
import { justWoken, pauseOn, shortage, spentBudget, unattendedObstacle, usableBackend } from './obstacles.ts';
import type { Decision, GovernorState, LiveRun, Obstacle, RepoState } from './state.ts';
import { claimEnd, isPublishing, needsAgent, supervise } from './supervise.ts';

type Start = Pick<LiveRun, 'role' | 'backend' | 'backendPinned' | 'authority' | 'step'> &
  Partial<Pick<LiveRun, 'startReason' | 'anyway' | 'why'>>;

/** The backend on which a run could go on, given a slot, or why it cannot. */
export function wayToStart(
  state: GovernorState,
  repo: RepoState,
  run: Start,
  slotsUsed: number,
): string | Obstacle {
  const unattended = isUnattended(run);
  const obstacle =
    pauseOn(state, repo, run.role) ??
    (needsAgent(run.step) ? spentBudget(state, repo) : null) ??
    shortage(state) ??
    (unattended ? unattendedObstacle(state, repo, slotsUsed) : hasWaited(run) ? justWoken(state) : null);
  if (obstacle || !needsAgent(run.step)) return obstacle ?? run.backend;
  const backendPinned = run.backendPinned || repo.settings.backend !== undefined;
  return usableBackend(
    state,
    { ...run, backendPinned, unattended },
    assignmentOf(state.settings, run.role, repo.settings).id,
  );
}

/** A survey that the owner has answered is work that someone is waiting for. */
function isIdleWork(run: LiveRun): boolean {
  return run.isSurvey && isUnattended(run);
}

function admit(state: GovernorState, agenda: Agenda, repo: RepoState | undefined, run: LiveRun): void {
  // The gate holds a push itself, and a run whose repository has left the settings fails with that cause.
  const passes = state.settingsLoaded && (!repo || isPublishing(run.step));
  const way = passes
    ? run.backend
    : repo
      ? wayToStart(state, repo, run, agenda.slotsUsed)
      : { why: 'Waits for skep.yaml to be mended.' };
  const obstacle = typeof way !== 'string' ? way : passes ? null : agenda.takeSlot(run.role, isIdleWork(run));
  if (!obstacle)
    return void agenda.orders.push({ run: run.id, do: 'start', backend: way as string, why: 'Starting.' });
  agenda.orders.push({ run: run.id, do: 'queue', why: obstacle.why });
  agenda.wait({ repo: repo?.name ?? '', role: run.role, item: run.item, run: run.id }, obstacle);
}

/**
 * The governor's one decision. It ends what must end, then gives the free slots to what the owner asked for,
 * to runs that have begun, to new issues and to surveys, in that order. Nothing is claimed that cannot start.
 */
export function decide(state: GovernorState): Decision {
  const { changesAt, ...mode } = nextMode(state.settings, state.mode, state.actionable, state.now);
  const agenda = new Agenda(state);
  const repoOf = (run: LiveRun): RepoState | undefined => state.repos.find(({ id }) => id === run.repoId);
  agenda.wakeAt(changesAt);

  const queued: LiveRun[] = [];
  for (const run of state.runs) {
    const repo = repoOf(run);
    const order = repo && supervise(state, repo, run);
    if (order) {
      agenda.orders.push(order);
      agenda.vacate(run);
    } else if (run.state === 'queued') queued.push(run);
    else agenda.wakeAt(claimEnd(state, run));
  }
  const precedence = (run: LiveRun): number => (isIdleWork(run) ? 2 : Number(isUnattended(run)));
  for (const run of queued.sort((a, b) => precedence(a) - precedence(b)))
    admit(state, agenda, repoOf(run), run);
  claimIssues(state, agenda, mode.mode);
  claimSurveys(state, agenda, mode.mode);

  const { orders, claims, waits, slotsUsed, nextWakeAt } = agenda;
  return { mode, orders, claims, waits, slotsUsed, nextWakeAt };
}
