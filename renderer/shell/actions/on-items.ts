import type { ItemActionId, ItemRow } from '#contract/items.ts';
import type { RunActionId } from '#contract/runs.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { decideOne } from '../decide/decide.ts';
import { useNavigation } from '../navigation.ts';
import { PULL_ACTIONS } from '../pull/pull-actions.ts';
import { askFirst } from '../questions.ts';
import { RUN_ACTIONS } from './on-runs.ts';

function onItsRun(id: RunActionId): (item: ItemRow, label: string) => unknown {
  return ({ run, title, why, stage }, label) =>
    run && RUN_ACTIONS[id]({ id: run, title, why, needsYou: stage === 'needs-you' }, label);
}

async function fix(item: string, anyway: boolean): Promise<void> {
  const start = async (): Promise<void> =>
    useNavigation().dockRun((await call('items.fix', { item, anyway })).run);
  // With the forge away there is nothing new to tick, and the run can still be queued.
  const parts = await call('items.outsiders', { item }).catch(() => []);
  if (parts.every(({ disabled }) => disabled)) return start();
  return useOverlays().showDialog(import('../dialogs/FixDialog.vue'), { item, parts, start });
}

function closeAs(as: 'declined' | 'duplicate' | 'superseded'): (item: ItemRow, label: string) => unknown {
  return (item, label) => useOverlays().showDialog(import('../dialogs/CloseDialog.vue'), { item, as, label });
}

async function reevaluate({ ref }: ItemRow): Promise<void> {
  const { changes, why } = await call('items.reevaluate', { item: ref });
  useOverlays().toast(`${ref}: ${changes.join(' ') || `Nothing has changed. ${why}`}`);
}

export const ITEM_ACTIONS: Record<ItemActionId, (item: ItemRow, label: string) => unknown> = {
  fix: ({ ref }) => fix(ref, false),
  'fix-anyway': ({ ref, why }, label) =>
    askFirst({
      kind: 'primary',
      skippable: label,
      title: `Fix ${ref} anyway?`,
      description: `Skep would not start on it by itself: ${why}`,
      confirm: label,
      submit: () => fix(ref, true),
    }),
  update: ({ pull }) => pull && call('items.update', { item: pull.ref, headSha: pull.headSha }),
  accept: ({ ref }) => useOverlays().showDialog(import('../dialogs/AcceptDialog.vue'), { item: ref }),
  pin: ({ ref }) => call('governor.pin', { item: ref, pinned: true }),
  unpin: ({ ref }) => call('governor.pin', { item: ref, pinned: false }),
  'let-take': ({ ref }) => call('governor.release', { item: ref }),
  decide: decideOne,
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
      skippable: item.pull ? undefined : label,
      submit: () => call('items.close', { item: ref, pull: item.pull?.ref ?? null }),
    });
  },
  decline: closeAs('declined'),
  duplicate: closeAs('duplicate'),
  supersede: closeAs('superseded'),
  'close-read': ({ ref, pull }) => call('items.close', { item: ref, as: 'read', pull: pull?.ref ?? null }),
  direct: (item) => useOverlays().showDialog(import('../dialogs/DirectionDialog.vue'), { item }),
  'needs-human': ({ ref }) =>
    useOverlays().showDialog(import('../dialogs/NeedsHumanDialog.vue'), { item: ref }),
  'clear-human': ({ ref }) => call('items.needsHuman', { item: ref, on: false }),
  reevaluate,
  watch: onItsRun('watch'),
  answer: onItsRun('answer'),
  review: onItsRun('review'),
  retry: onItsRun('retry'),
  stop: onItsRun('stop'),
};
