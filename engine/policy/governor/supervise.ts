import { hasRight } from '../../contract/levels.ts';
import type { RunStep } from '../../contract/runs.ts';
import { limitInWords, shareOf } from '../budget.ts';
import { isUnattended } from './attendance.ts';
import { fullWindow, pauseOn, spentBudget } from './obstacles.ts';
import type { GovernorState, LiveRun, Order, RepoState } from './state.ts';

export function isPublishing(step: RunStep): boolean {
  return step === 'push' || step === 'open';
}

/** Whether a model is still to be used on the way from this step. */
export function needsAgent(step: RunStep): boolean {
  return step === 'prepare' || step === 'setup' || step === 'agent';
}

export function mayGoOn(
  { authority, role, outcome }: Pick<LiveRun, 'authority' | 'role' | 'outcome'>,
  level: number,
): boolean {
  return authority === 'owner' || hasRight(role, level, outcome === 'change' ? 'held' : 'advise');
}

export function claimEnd({ settings }: GovernorState, run: LiveRun): number | null {
  const mayExpire = run.state === 'needs-you' && run.authority === 'level' && run.waitingSince !== null;
  return mayExpire ? run.waitingSince! + settings.limits.claim_time : null;
}

function overspent({ settings }: GovernorState, { used }: LiveRun): string | null {
  const limit = settings.budget.run;
  if (shareOf(used, limit) >= 1) return `It reached the limit of ${limitInWords(used, limit)} for one run.`;
  return used.ms >= limit.time ? 'It reached the time limit for one run.' : null;
}

/** The supervisor: what must end or be interrupted now, whatever else is waiting. */
export function supervise(state: GovernorState, repo: RepoState, run: LiveRun): Order | null {
  const end = (to: 'failed' | 'stopped', final: boolean, why: string): Order => ({
    run: run.id,
    do: 'end',
    state: to,
    final,
    why,
  });
  if (!mayGoOn(run, repo.level))
    return end(
      'stopped',
      false,
      `Stopped, because level ${repo.level} does not let ${run.role} do this unasked.`,
    );
  if (state.now >= (claimEnd(state, run) ?? Infinity))
    return end('stopped', true, 'Its claim ran out while it waited for you. Its work is kept.');
  const waits = run.state === 'needs-you';
  if (run.step !== 'agent' || (waits && !run.agentOpen)) return null;
  const cap = overspent(state, run);
  if (cap) return end('failed', true, `${cap} Its work is kept, and Retry gives it as much again.`);
  if (run.state === 'queued') return null;
  const obstacle =
    pauseOn(state, repo, run.role) ??
    spentBudget(state, repo) ??
    (isUnattended(run) ? fullWindow(state, run.backend) : null);
  // An open agent that seems to wait may still be spending, as in the background.
  return obstacle && { run: run.id, do: waits ? 'park' : 'queue', why: obstacle.why };
}
