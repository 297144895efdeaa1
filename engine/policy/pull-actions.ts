import type { ItemActionId } from '../contract/items.ts';
import type { Action } from '../contract/shared.ts';
import { nothingTests } from './clearance.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { isStuckOnForge } from './faults.ts';
import { humanObstacle } from './needs-human.ts';
import {
  adoptedObstacle,
  alertObstacle,
  holdObstacle,
  isOnItsWay,
  isReworking,
  mergeObstacle,
  waitingWorkflows,
  workflowObstacle,
} from './obstacles.ts';
import type { Placement } from './place-by-run.ts';
import { reviewStateOf, strangerObstacle } from './reviews.ts';

type ItemAction = Action<ItemActionId>;

/** Approving is for later, so checks may still be running and the branch may be behind. */
export function approvalObstacle(facts: ItemFacts, pull: Entry): string | null {
  if (isReworking(facts)) return 'Its run is still working on it.';
  if (pull.pull?.draft) return `#${pull.number} is a draft.`;
  return (
    holdObstacle(facts) ??
    adoptedObstacle(facts) ??
    humanObstacle(facts) ??
    strangerObstacle(pull, facts.work) ??
    alertObstacle(facts) ??
    nothingTests(facts, pull)
  );
}

export function reviewStartObstacle(facts: ItemFacts, pull: Entry): string | null {
  if (reviewStateOf(facts).state === 'reviewing') return 'It is being reviewed.';
  return isReworking(facts) ? 'Its run is still working on it.' : strangerObstacle(pull, facts.work);
}

export function pullActions(facts: ItemFacts, pull: Entry, { stage, why }: Placement): ItemAction[] {
  const action = (id: ItemActionId, label: string, disabled: string | null = null): ItemAction => ({
    id,
    label,
    disabled,
  });
  const isTaken =
    stage === 'train' || Boolean(pull.head?.approvedAt && !pull.head.heldBack && !pull.mergeFailure);
  const busy = stage === 'merging' || isOnItsWay(pull, 'merge') || stage === 'conflict' ? why : null;
  const isStrangers = strangerObstacle(pull, facts.work) !== null;
  return [
    action('merge', 'Merge now', mergeObstacle(facts) ?? busy),
    isTaken
      ? action('withdraw', 'Keep Skep from merging')
      : action('approve', 'Approve, let Skep merge', approvalObstacle(facts, pull) ?? busy),
    action('diff', 'See changes'),
    ...(alertObstacle(facts) ? [action('clear-alerts', 'Clear the alerts')] : []),
    ...(waitingWorkflows(pull).length > 0
      ? [
          action(
            'approve-workflows',
            'Run workflows',
            workflowObstacle(facts) ?? (isOnItsWay(pull, 'approve-workflows') ? why : null),
          ),
        ]
      : []),
    isStrangers
      ? action('accept-pull', 'Accept for review')
      : action('ask-review', 'Have it reviewed', reviewStartObstacle(facts, pull)),
    ...(pull.own && !isReworking(facts) ? [action('repair', 'Send back')] : []),
    ...(!pull.own && pull.authorKind === 'person' && !facts.adopter
      ? [action('adopt', 'Adopt', strangerObstacle(pull, facts.work) ?? alertObstacle(facts))]
      : []),
    ...(pull.pull?.behind || isStuckOnForge(pull) ? [action('update', 'Update branch')] : []),
  ];
}
