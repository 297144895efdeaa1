import { Copy } from '@lucide/vue';
import type { ItemRow } from '#contract/items.ts';
import { desktop } from '../../bridge.ts';
import { itemCommands } from '../../shell/actions.ts';
import { decideMany } from '../../shell/decide/decide.ts';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { counted } from '../../ui/words.ts';
import { BULK_ACTIONS, obstacleTo, type BulkAction } from './bulk-actions.ts';
import type { RowSelection } from './selection.ts';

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
