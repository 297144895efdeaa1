import type { RunActionId } from '../contract/runs.ts';
import type { Action } from '../contract/shared.ts';
import type { RunFacts } from './facts.ts';

type Situation = Pick<RunFacts, 'state' | 'waitsFor' | 'workspace'>;

const LABELS: Record<RunActionId, string> = {
  watch: 'Watch',
  answer: 'Answer',
  review: 'Review',
  retry: 'Retry',
  stop: 'Stop',
  discard: 'Discard workspace',
};

function actionIds({ state, waitsFor, workspace }: Situation): RunActionId[] {
  const discard: RunActionId[] = workspace === 'kept' ? ['discard'] : [];
  switch (state) {
    case 'queued':
      return ['stop'];
    case 'working':
      return ['watch', 'stop'];
    case 'needs-you':
      if (waitsFor === 'approval') return ['review', 'retry', 'stop'];
      return waitsFor === 'answer' ? ['answer', 'watch', 'retry', 'stop'] : ['watch', 'stop'];
    case 'failed':
    case 'stopped':
      return ['retry', ...discard];
    case 'done':
      return discard;
  }
}

/** What the owner can do with a run, best first. */
export function runActions(run: Situation): Action<RunActionId>[] {
  const labels = { ...LABELS };
  if (run.waitsFor === 'terminal') labels.watch = 'Answer';
  if (run.waitsFor === 'answer') labels.retry = 'Carry on';
  if (run.waitsFor === 'approval') labels.retry = 'Send back';
  return actionIds(run).map((id) => ({ id, label: labels[id], disabled: null }));
}
