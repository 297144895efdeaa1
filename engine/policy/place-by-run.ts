import type { Standing } from '../contract/items.ts';
import type { RunStep } from '../contract/runs.ts';
import type { OutsideReason, Stage, Todo } from '../contract/stages.ts';
import type { RunFacts } from './facts.ts';
import { runActions } from './run-actions.ts';

/** Where an item stands, before its actions are listed. */
export interface Placement extends Pick<Standing, 'stage' | 'mover' | 'why' | 'lead'> {
  outside?: OutsideReason;
  expiresAt?: number;
  /** The role that may take it unasked now. */
  lane?: string;
  todo?: Todo;
  /** The run that it waits on, where that is not its author's. */
  run?: RunFacts;
}

const STAGE_OF_STEP: Record<RunStep, Stage> = {
  prepare: 'working',
  setup: 'working',
  agent: 'working',
  collect: 'working',
  verify: 'verifying',
  push: 'publishing',
  open: 'publishing',
  finished: 'publishing',
};

export function placeByRun(run: RunFacts): Placement {
  const { why } = run;
  if (run.state === 'queued') return { stage: 'queued', mover: 'skep', why, lead: null };
  if (run.state === 'working') {
    return {
      stage: STAGE_OF_STEP[run.step],
      mover: run.step === 'agent' ? 'agent' : 'skep',
      why,
      lead: null,
    };
  }
  const lead = runActions(run)[0]?.id;
  return { stage: 'needs-you', mover: 'owner', why, lead: lead && lead !== 'discard' ? lead : null };
}
