import { messageOf, SkepError } from '../contract/errors.ts';
import type { RunStep } from '../contract/runs.ts';
import { runById } from '../ledger/lookup.ts';
import { endRun } from '../ledger/run-records.ts';
import { isPublishing } from '../policy/governor/supervise.ts';
import { openSpace } from './open-space.ts';
import { hasQueued } from './queue.ts';
import { backToAgent, QUEUED } from './reopen.ts';
import { RunContext, type AgentLine } from './run-context.ts';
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

/** The owner has written since the agent's turn, and nothing has been sent to the forge yet. */
function isOvertaken({ ledger, run }: RunContext): boolean {
  const isUnsent =
    run.step === 'collect' || run.step === 'verify' || (run.step === 'push' && run.intentId === null);
  return isUnsent && hasQueued(ledger, run.id);
}

/** Takes a run's steps until it ends, waits for the owner, or is aborted. */
export async function drive(
  services: RunServices,
  runId: string,
  signal: AbortSignal,
  line: AgentLine,
): Promise<void> {
  const { ledger } = services;
  try {
    const space = await openSpace(services, runById(ledger, runId));
    const context = new RunContext(services, { runId, space, signal, line });
    for (
      let { state, step } = context.run;
      state === 'working' && step !== 'finished';
      { state, step } = context.run
    ) {
      signal.throwIfAborted();
      if (step !== 'prepare' && !isPublishing(step) && !context.workspace.exists())
        context.update({ step: 'prepare' });
      // Through the queue, since a run that is about to push holds no slot.
      else if (isOvertaken(context)) context.update({ ...QUEUED, step: 'agent', concerns: [] });
      else await STEPS[step](context);
    }
    if (context.run.state === 'done' && hasQueued(ledger, runId))
      context.update({ ...QUEUED, ...backToAgent(ledger, context.run) });
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof SkepError)) ledger.log.error({ err: error, runId }, 'A run failed unexpectedly');
    const why = messageOf(error);
    endRun(ledger, runId, 'failed', why);
    services.processes.announce(runId, why);
  }
}
