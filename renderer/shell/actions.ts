import { CirclePlay, Copy, ExternalLink, GitMerge, RefreshCw, ScanEye } from '@lucide/vue';
import { CONSEQUENCES } from '#contract/consequences.ts';
import type { ItemActionId, ItemRow } from '#contract/items.ts';
import type { RunRow } from '#contract/runs.ts';
import type { Action } from '#contract/shared.ts';
import { call, desktop } from '../bridge.ts';
import type { Command } from '../ui/command.ts';
import type { Menu } from '../ui/overlays/menu.ts';
import { useOverlays } from '../ui/overlays/store.ts';
import { shortRef } from '../ui/words.ts';
import { DANGEROUS, ICONS, IN_MENU, type ActionId } from './actions/looks.ts';
import { ITEM_ACTIONS } from './actions/on-items.ts';
import { RUN_ACTIONS } from './actions/on-runs.ts';
import { useNavigation } from './navigation.ts';

export interface ActionCommand extends Command {
  id: ActionId;
  /** What follows from it, in one sentence. */
  tip: string;
}

function toCommand(action: Action<ActionId>, run: () => unknown): ActionCommand {
  return {
    ...action,
    icon: ICONS[action.id],
    tip: CONSEQUENCES[action.id],
    danger: DANGEROUS.includes(action.id),
    run,
  };
}

export function itemCommands(item: ItemRow): ActionCommand[] {
  return item.actions.map((action) => toCommand(action, () => ITEM_ACTIONS[action.id](item, action.label)));
}

/** Whether an item's details give the action a button, beside its place in the menu. */
export function hasButton({ lead }: ItemRow, { id }: ActionCommand): boolean {
  return id !== 'diff' && id !== 'close' && (id === lead || !IN_MENU.includes(id));
}

/** With the diff on screen, the move that follows a look at it. */
export function leadBesideDiff({ lead, stage, mover, actions }: ItemRow): ItemActionId | null {
  if (mover !== 'owner') return null;
  if (lead !== 'diff') return lead;
  if (stage === 'sentinel') return 'clear-alerts';
  if (actions.some(({ id }) => id === 'accept-pull')) return 'accept-pull';
  return stage === 'ready' || stage === 'unread' ? 'merge' : null;
}

export function runCommands({ id, title, why, state, actions }: RunRow): ActionCommand[] {
  const handle = { id, title, why, needsYou: state === 'needs-you' };
  return actions.map((action) => toCommand(action, () => RUN_ACTIONS[action.id](handle, action.label)));
}

/** Only an agent that is at work, or stuck in its terminal, can be restarted. */
export function restartCommand({ id, step, actions }: RunRow): Command | null {
  if (step !== 'agent' || actions[0]?.id !== 'watch') return null;
  return { label: 'Restart agent', icon: RefreshCw, run: () => call('runs.restart', { run: id }) };
}

/** Puts what cannot be taken back at the end. */
function menuOf(label: string, commands: Command[]): Menu {
  return {
    label,
    commands: commands.toSorted((a, b) => Number(a.danger ?? false) - Number(b.danger ?? false)),
  };
}

async function copy(text: string): Promise<void> {
  await desktop('copy', { text });
  useOverlays().toast(`Copied ${text}`);
}

export function itemMenu(item: ItemRow): Menu {
  const { run, url, ref } = item;
  const commands: Command[] = itemCommands(item);
  if (run)
    commands.push({
      label: 'Show run',
      icon: CirclePlay,
      run: () => useNavigation().showRun(run, 'chat'),
    });
  if (url)
    commands.push({ label: 'Open in browser', icon: ExternalLink, run: () => desktop('openLink', { url }) });
  commands.push({ label: 'Copy reference', icon: Copy, run: () => copy(ref) });
  return menuOf(`Actions for ${ref}`, commands);
}

export function runMenu(run: RunRow): Menu {
  const { item, pull } = run;
  const commands: Command[] = [...runCommands(run), restartCommand(run) ?? []].flat();
  if (item)
    commands.push({
      label: `Show ${shortRef(item)}`,
      icon: ScanEye,
      run: () => useNavigation().showItem(item, 'text'),
    });
  if (pull)
    commands.push({
      label: 'Show pull request',
      icon: GitMerge,
      run: () => useNavigation().showItem(pull, 'diff'),
    });
  commands.push({ label: 'Copy run id', icon: Copy, run: () => copy(run.id) });
  return menuOf(`Actions for run ${run.id}`, commands);
}

export function approveRun(run: string, headSha: string): Promise<void> {
  return call('runs.approve', { run, headSha });
}

/** Opens a row's details on what matters most at its stage. */
export function openItem(item: ItemRow): void {
  useNavigation().showItem(item.ref, item.pull ? 'diff' : 'text');
}

export function openRun(run: RunRow): void {
  useNavigation().showRun(run.id, run.actions[0]?.id === 'review' ? 'diff' : 'chat');
}
