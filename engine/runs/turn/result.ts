import { pullsOfRun } from '../../ledger/lookup.ts';
import type { RunContext } from '../run-context.ts';

/** A recipe may find nothing to do, and a run that has delivered may be reopened with a mere question. */
export function mayLeaveUnchanged({ ledger, run }: RunContext): boolean {
  return run.recipe !== null || pullsOfRun(ledger, run.id).length > 0;
}

/** Whether a turn that has ended leaves Skep something to go on with. */
export async function hasResult(context: RunContext): Promise<boolean> {
  const { blocker, outcome, baseSha } = context.run;
  if (blocker || outcome !== 'change' || mayLeaveUnchanged(context)) return true;
  return context.workspace.differsFrom(baseSha!);
}
