import { messageOf, SkepError } from '../contract/errors.ts';
import type { RunStep } from '../contract/runs.ts';
import { runById } from '../ledger/lookup.ts';
import { updateRun } from '../ledger/run-records.ts';
import { openSpace } from './open-space.ts';
import { ending, RunContext, type Hooks } from './run-context.ts';
import type { RunServices } from './services.ts';
import { takeTurn } from './steps/agent.ts';
import { collect } from './steps/collect.ts';
import { prepare, setUp } from './steps/prepare.ts';
import { openPull, push } from './steps/publish.ts';
import { verify } from './steps/verify.ts';

/** Each step stores the next one, or ends or parks the run. Any of them may be taken again after a crash. */
const STEPS: Record<Exclude<RunStep, 'finished'>, (context: RunContext) => Promise<void>> = {
  prepare,
  setup: setUp,
  agent: takeTurn,
  collect,
  verify,
  push,
  open: openPull,
};

export function isPublishing(step: RunStep): boolean {
  return step === 'push' || step === 'open';
}

/** Takes a run's steps until it ends, waits for the owner, or is aborted. */
export async function drive(
  services: RunServices,
  runId: string,
  signal: AbortSignal,
  hooks: Hooks,
): Promise<void> {
  const { ledger } = services;
  try {
    const space = await openSpace(services, runById(ledger, runId));
    const context = new RunContext(services, { runId, space, signal, hooks });
    for (
      let { state, step } = context.run;
      state === 'working' && step !== 'finished';
      { state, step } = context.run
    ) {
      signal.throwIfAborted();
      if (step !== 'prepare' && !isPublishing(step) && !context.workspace.exists())
        context.update({ step: 'prepare' });
      else await STEPS[step](context);
    }
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof SkepError)) ledger.log.error({ err: error, runId }, 'A run failed unexpectedly');
    const why = messageOf(error);
    updateRun(ledger, runId, ending(ledger, 'failed', why), { action: 'failed', text: why });
    services.processes.announce(runId, why);
  }
}
