import { Copy } from '@lucide/vue';
import type { ItemActionId, ItemRow } from '#contract/items.ts';
import { call, desktop } from '../../bridge.ts';
import { itemCommands } from '../../shell/actions.ts';
import { decideMany } from '../../shell/decide/decide.ts';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { counted } from '../../ui/words.ts';
import type { RowSelection } from './selection.ts';

export interface BulkAction {
  id: ItemActionId;
  verb: string;
  did: string;
  /** In place of the row's own command, where that would ask again or take over the screen. */
  act?: (row: ItemRow) => Promise<unknown>;
}

/** Accepting, approving and merging are left out: each needs a look at that one text or change. */
const BULK_ACTIONS: BulkAction[] = [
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

async function copyLinks(rows: ItemRow[]): Promise<void> {
  await desktop('copy', { text: rows.map(({ url, ref }) => url ?? ref).join('\n') });
  useOverlays().toast(`Copied ${counted(rows.length, 'link')}`);
}

/** What any of the chosen rows offers, with how many can take it if that is not all. */
export function bulkCommands(selection: RowSelection): Command[] {
  const rows = selection.rows.value;
  const offered = new Map(rows.flatMap(itemCommands).map((command) => [command.id, command]));

  function commandOf(
    { id, verb }: Pick<BulkAction, 'id' | 'verb'>,
    run: (able: ItemRow[]) => unknown,
  ): Command[] {
    const example = offered.get(id);
    if (!example) return [];
    const able = rows.filter((row) => obstacleTo(id, row) === null);
    const label = able.length < rows.length ? `${verb} (${able.length} of ${rows.length})` : verb;
    const disabled = able.length > 0 ? null : example.disabled;
    return [{ label, icon: example.icon, danger: example.danger, disabled, run: () => run(able) }];
  }

  return [
    ...commandOf({ id: 'decide', verb: 'Let Skep decide' }, decideMany),
    ...BULK_ACTIONS.flatMap((action) =>
      commandOf(action, () => {
        const { tip, danger } = offered.get(action.id)!;
        const props = { action, rows, about: tip ?? '', danger, done: selection.drop };
        return useOverlays().showDialog(import('./BulkActionDialog.vue'), props);
      }),
    ),
    { label: 'Copy links', icon: Copy, run: () => copyLinks(rows) },
  ];
}
