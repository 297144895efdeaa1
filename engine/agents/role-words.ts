import { sortBy } from 'es-toolkit';
import type { AgentRun, AgentState, Hold } from '../contract/agents.ts';
import type { BackendStatus } from '../contract/app.ts';
import type { Wait } from '../contract/governor.ts';

export interface RoleFacts {
  /** Those that have started, the ones that need the owner first. */
  started: AgentRun[];
  queued: AgentRun[];
  /** Work that the governor would give it, and why it does not. */
  waits: Wait[];
  paused: boolean;
  allPaused: boolean;
  /** The backend that its work would go to. */
  backend: { label: string; state: BackendStatus['state'] | undefined; hold: Hold | null };
}

/** The count comes first, where a narrow column does not cut it off. */
function nameRuns(runs: AgentRun[]): string {
  const { item, title } = runs[0]!;
  const name = item ? `${item} ${title}` : title;
  return runs.length > 1 ? `${runs.length} runs, first ${name}` : name;
}

function backendTrouble({ label, state, hold }: RoleFacts['backend']): [AgentState, string] | null {
  if (state === 'missing') return ['missing', `${label} is not installed.`];
  if (hold?.cause === 'limit') return ['limit', `${label} is at its usage limit.`];
  if (hold) return ['signed-out', `${label} was refused its sign-in or key.`];
  return state === 'signed-out' ? ['signed-out', `${label} needs a sign-in or a key.`] : null;
}

/** A role's state and its "Now" line, which cards and rows both show. */
export function describeRole(facts: RoleFacts): [state: AgentState, now: string] {
  const { started, queued } = facts;
  const [first] = started;
  const trouble = backendTrouble(facts.backend);
  // Runs that a refused backend has held up need that mended, and no answer of their own.
  const isHeldUp = facts.backend.hold && started.every(({ state }) => state !== 'working');
  if (first && !isHeldUp) return [first.state === 'needs-you' ? 'needs-you' : 'working', nameRuns(started)];
  if (facts.paused) return ['paused', 'Starts nothing until you resume it.'];
  if (trouble) return trouble;
  if (facts.allPaused) return ['paused', 'Starts nothing while Skep is paused.'];
  if (queued[0]) return ['queued', `${nameRuns(queued)}. ${queued[0].why}`];
  const issue = facts.waits.find(({ item }) => item !== null);
  if (issue) return ['queued', `Next is ${issue.item}. ${issue.why}`];
  const [survey] = sortBy(facts.waits, [({ until }) => until ?? 0]);
  if (survey) return ['idle', `${survey.repo}: ${survey.why}`];
  return ['idle', 'Nothing to do.'];
}
