import type { ItemActionId, ItemRow } from '#contract/items.ts';
import { call } from '../../bridge.ts';

export interface BulkAction {
  id: ItemActionId;
  verb: string;
  did: string;
  /** In place of the row's own command, where that would ask again or take over the screen. */
  act?: (row: ItemRow) => Promise<unknown>;
}

/** Accepting, approving and merging are left out: each needs a look at that one text or change. */
export const BULK_ACTIONS: BulkAction[] = [
  { id: 'fix', verb: 'Fix', did: 'Started', act: ({ ref }) => call('items.fix', { item: ref }) },
  { id: 'hold', verb: 'Hold', did: 'Held' },
  { id: 'release', verb: 'Release', did: 'Released' },
  {
    id: 'reevaluate',
    verb: 'Re-evaluate',
    did: 'Read again',
    act: ({ ref }) => call('items.reevaluate', { item: ref }),
  },
  {
    id: 'needs-human',
    verb: 'Mark needs-human',
    did: 'Marked',
    act: ({ ref }) => call('items.needsHuman', { item: ref, on: true }),
  },
  { id: 'clear-human', verb: 'Clear needs-human', did: 'Cleared' },
  { id: 'pin', verb: 'Do next', did: 'Pinned' },
  { id: 'unpin', verb: 'Unpin', did: 'Unpinned' },
  { id: 'let-take', verb: 'Let Skep take', did: 'Handed over' },
  { id: 'ask-review', verb: 'Have reviewed', did: 'Asked for' },
  { id: 'update', verb: 'Update', did: 'Updated' },
  { id: 'withdraw', verb: 'Keep back', did: 'Kept back' },
  { id: 'stop', verb: 'Stop', did: 'Stopped', act: ({ run }) => call('runs.stop', { run: run! }) },
  { id: 'close-read', verb: 'Close as read', did: 'Closed' },
  {
    id: 'decline',
    verb: 'Decline',
    did: 'Declined',
    act: ({ ref, pull }) => call('items.close', { item: ref, as: 'declined', pull: pull?.ref ?? null }),
  },
  {
    id: 'close',
    verb: 'Close',
    did: 'Closed',
    act: ({ ref, pull }) => call('items.close', { item: pull?.ref ?? ref, pull: pull?.ref ?? null }),
  },
];

/** Why this action cannot be taken on this row. */
export function obstacleTo(id: ItemActionId, { actions }: ItemRow): string | null {
  const action = actions.find((one) => one.id === id);
  return action ? action.disabled : 'It does not apply at this stage.';
}
