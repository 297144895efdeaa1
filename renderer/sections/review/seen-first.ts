import type { ItemRow } from '#contract/items.ts';
import { itemMenu } from '../../shell/actions.ts';
import { useNavigation } from '../../shell/navigation.ts';
import { PULL_ACTIONS } from '../../shell/pull/pull-actions.ts';
import type { Command } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';

/** Turns off an action on a commit while there is a reason to think it unseen. Taking a yes back needs no look. */
export function seenFirst<One extends Command & { id?: string }>(command: One, unseen: string | null): One {
  const { id = '' } = command;
  const waits = unseen !== null && id !== 'withdraw' && Object.hasOwn(PULL_ACTIONS, id);
  return waits ? { ...command, disabled: unseen } : command;
}

export function seenFirstMenu(item: ItemRow, unseen: string | null): Menu {
  const menu = itemMenu(item);
  return { ...menu, commands: menu.commands.map((command) => seenFirst(command, unseen)) };
}

/** For a row of the queue, whose diff may or may not be the one on screen. */
export function rowMenu(row: ItemRow): Menu {
  const { shownPull: shown } = useNavigation();
  const isShown = (['ref', 'headSha', 'baseRef'] as const).every((key) => shown?.[key] === row.pull?.[key]);
  return seenFirstMenu(row, isShown ? null : 'Look at its latest changes first.');
}
