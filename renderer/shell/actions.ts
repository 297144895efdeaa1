import {
  Check,
  CirclePause,
  CirclePlay,
  CircleStop,
  CircleX,
  Copy,
  ExternalLink,
  FileDiff,
  GitMerge,
  GitPullRequestArrow,
  HeartHandshake,
  MessageCircle,
  Pin,
  PinOff,
  RefreshCw,
  Reply,
  RotateCcw,
  ScanEye,
  ShieldCheck,
  SquareTerminal,
  ThumbsUp,
  Trash2,
  Undo2,
  Wrench,
} from '@lucide/vue';
import type { Component } from 'vue';
import type { ItemActionId, ItemRow } from '#contract/items.ts';
import type { RunActionId, RunRow } from '#contract/runs.ts';
import type { Action } from '#contract/shared.ts';
import { call, desktop } from '../bridge.ts';
import type { Command } from '../ui/command.ts';
import type { Menu } from '../ui/overlays/menu.ts';
import { useOverlays } from '../ui/overlays/store.ts';
import { shortRef } from '../ui/words.ts';
import { PULL_ACTIONS, PULL_TIPS } from './pull/pull-actions.ts';
import { askFirst } from './questions.ts';
import { useNavigation } from './navigation.ts';

type ActionId = ItemActionId | RunActionId;

export interface ActionCommand extends Command {
  id: ActionId;
  /** What it does, where its label could be taken for another's. */
  tip?: string;
}

/** What a run's actions need to know, which an item's row can also supply. */
interface RunHandle {
  id: string;
  title: string;
  why: string;
  needsYou: boolean;
}

const ICONS: Record<ActionId, Component> = {
  fix: Wrench,
  'fix-anyway': Wrench,
  update: GitPullRequestArrow,
  accept: Check,
  pin: Pin,
  unpin: PinOff,
  'let-take': CirclePlay,
  merge: GitMerge,
  approve: ThumbsUp,
  withdraw: Undo2,
  'clear-alerts': ShieldCheck,
  'accept-pull': Check,
  'ask-review': ScanEye,
  repair: Reply,
  adopt: HeartHandshake,
  diff: FileDiff,
  hold: CirclePause,
  release: CirclePlay,
  close: CircleX,
  watch: SquareTerminal,
  answer: MessageCircle,
  review: ScanEye,
  retry: RotateCcw,
  stop: CircleStop,
  discard: Trash2,
};
const DANGEROUS: ActionId[] = ['close', 'stop', 'discard'];

async function retry(run: RunHandle, label: string): Promise<void> {
  const send = async (note?: string): Promise<void> => {
    await call('runs.retry', { run: run.id, note });
    useNavigation().dockRun(run.id);
  };
  if (!run.needsYou) return send();
  return useOverlays().showDialog(import('./dialogs/NoteDialog.vue'), { action: label, why: run.why, send });
}

const RUN_ACTIONS: Record<RunActionId, (run: RunHandle, label: string) => unknown> = {
  watch: (run) => useNavigation().dockRun(run.id, true),
  answer: (run) => useNavigation().answerRun(run.id),
  review: (run) => useNavigation().showRun(run.id, 'diff'),
  retry,
  stop: (run) =>
    askFirst({
      title: 'Stop this run?',
      description: `Work on “${run.title}” ends now, with all that it has started or queued. What was done so far is kept, and you can retry later.`,
      confirm: 'Stop run',
      submit: () => call('runs.stop', { run: run.id }),
    }),
  discard: (run) =>
    askFirst({
      title: 'Discard this workspace?',
      description: `The workspace of “${run.title}” is deleted, with any work in it that was never pushed. This cannot be undone.`,
      confirm: 'Discard workspace',
      submit: () => call('runs.discard', { run: run.id }),
    }),
};

function onItsRun(id: RunActionId): (item: ItemRow, label: string) => unknown {
  return ({ run, title, why, stage }, label) =>
    run && RUN_ACTIONS[id]({ id: run, title, why, needsYou: stage === 'needs-you' }, label);
}

async function fix(item: string, anyway: boolean): Promise<void> {
  useNavigation().dockRun((await call('items.fix', { item, anyway })).run);
}

const ITEM_ACTIONS: Record<ItemActionId, (item: ItemRow, label: string) => unknown> = {
  fix: ({ ref }) => fix(ref, false),
  'fix-anyway': ({ ref, why }, label) =>
    useOverlays().showDialog(import('../ui/UiDialog.vue'), {
      title: `Fix ${ref} anyway?`,
      description: `Skep would not start on it by itself: ${why}`,
      confirm: label,
      submit: () => fix(ref, true),
    }),
  update: ({ pull }) => pull && call('items.update', { item: pull.ref, headSha: pull.headSha }),
  accept: ({ ref }) => useOverlays().showDialog(import('./dialogs/AcceptDialog.vue'), { item: ref }),
  pin: ({ ref }) => call('governor.pin', { item: ref, pinned: true }),
  unpin: ({ ref }) => call('governor.pin', { item: ref, pinned: false }),
  'let-take': ({ ref }) => call('governor.release', { item: ref }),
  ...PULL_ACTIONS,
  diff: ({ ref }) => useNavigation().showItem(ref, 'diff'),
  hold: ({ ref }) => call('items.hold', { item: ref }),
  release: ({ ref }) => call('items.release', { item: ref }),
  close: (item, label) => {
    const { ref } = item.pull ?? item;
    return askFirst({
      title: `Close ${ref}?`,
      description: `“${item.title}” is closed ${item.pull ? 'without being merged' : 'and leaves Activity'}.`,
      confirm: label,
      submit: () => call('items.close', { item: ref }),
    });
  },
  watch: onItsRun('watch'),
  answer: onItsRun('answer'),
  review: onItsRun('review'),
  retry: onItsRun('retry'),
  stop: onItsRun('stop'),
};

function toCommand(action: Action<ActionId>, run: () => unknown): ActionCommand {
  return {
    ...action,
    icon: ICONS[action.id],
    tip: PULL_TIPS[action.id],
    danger: DANGEROUS.includes(action.id),
    run,
  };
}

export function itemCommands(item: ItemRow): ActionCommand[] {
  return item.actions.map((action) => toCommand(action, () => ITEM_ACTIONS[action.id](item, action.label)));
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
