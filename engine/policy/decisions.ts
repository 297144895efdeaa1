import type { ItemActionId } from '../contract/items.ts';
import type { Action } from '../contract/shared.ts';
import type { ItemFacts } from './facts.ts';
import { heldEntries } from './holds.ts';
import { markedEntries } from './needs-human.ts';
import { isClosing } from './obstacles.ts';

type ItemAction = Action<ItemActionId>;

const BEING_CLOSED = 'It is being closed.';

function action(id: ItemActionId, label: string, disabled: string | null = null): ItemAction {
  return { id, label, disabled };
}

/** Why the owner's words could reach no agent. */
export function directionObstacle({ issue, pull }: ItemFacts): string | null {
  const closed = [pull, issue].find((entry) => entry && (entry.state !== 'open' || isClosing(entry)));
  if (closed) return `#${closed.number} is ${closed.state === 'merged' ? 'merged' : 'closed'}.`;
  return pull && !pull.own
    ? `Skep did not open #${pull.number}. Adopt it to have an agent carry it on.`
    : null;
}

/** Neither a hold nor a mark takes a pull request out of the forge's own queue. */
export function queueObstacle({ pull }: ItemFacts): string | null {
  return pull?.pull?.queued ? "That would not stop the forge's merge queue. Take it out there." : null;
}

function closingActions({ item, pull }: ItemFacts): ItemAction[] {
  const closing = isClosing(item) ? BEING_CLOSED : null;
  const isReport = !pull && item.authorKind !== 'person';
  return [
    action(
      'close',
      pull ? 'Close pull request' : 'Close issue',
      isClosing(pull ?? item) ? BEING_CLOSED : null,
    ),
    ...(isReport ? [action('close-read', 'Close as read', closing)] : []),
    action('duplicate', 'Close as duplicate', closing),
    action('supersede', 'Close as superseded', closing),
    ...(item.kind === 'issue' ? [action('decline', 'Decline', closing)] : []),
  ];
}

/** What the owner can decide about any open item, wherever it stands. */
export function decisionActions(facts: ItemFacts): ItemAction[] {
  const { pull } = facts;
  return [
    ...(!pull || pull.own ? [action('direct', 'Give direction', directionObstacle(facts))] : []),
    heldEntries(facts).length > 0
      ? action('release', 'Release hold')
      : action('hold', 'Hold', queueObstacle(facts)),
    markedEntries(facts).length > 0
      ? action('clear-human', 'Clear needs-human')
      : action('needs-human', 'Mark needs-human', queueObstacle(facts)),
    action('reevaluate', 'Re-evaluate'),
    ...closingActions(facts),
  ];
}
