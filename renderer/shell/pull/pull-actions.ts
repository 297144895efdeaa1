import type { ItemActionId, ItemRow, Standing } from '#contract/items.ts';
import type { BulkResult } from '#contract/review.ts';
import { call } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useNavigation } from '../navigation.ts';

export type Pull = NonNullable<Standing['pull']>;

interface Head {
  item: string;
  headSha: string;
}

type Change = Head & { baseRef: string };

type PullAction = (item: ItemRow, label: string) => unknown;

/** A diff that has been shown outranks the row, which always follows the newest commit. */
function onSeenHead(
  act: (head: Head, more: { change: Change; why: string; label: string }) => unknown,
): PullAction {
  return ({ pull: newest, why }, label) => {
    const { shownPull } = useNavigation();
    const pull = shownPull && shownPull.ref === newest?.ref ? shownPull : newest;
    if (!pull) return null;
    const head = { item: pull.ref, headSha: pull.headSha };
    return act(head, { change: { ...head, baseRef: pull.baseRef }, why, label });
  };
}

function throwRefusal([result]: BulkResult[]): void {
  if (result?.refusal) throw new Error(result.refusal);
}

/** The actions that belong to one commit. */
export const PULL_ACTIONS = {
  merge: onSeenHead((_, { change }) => call('items.merge', change)),
  approve: onSeenHead((_, { change }) => call('pulls.approve', { pulls: [change] }).then(throwRefusal)),
  withdraw: onSeenHead((head) => call('pulls.reject', { pulls: [head] }).then(throwRefusal)),
  'clear-alerts': onSeenHead((_, { change }) =>
    useOverlays().showDialog(import('./ClearAlertsDialog.vue'), change),
  ),
  'accept-pull': onSeenHead((_, { change }) =>
    useOverlays().showDialog(import('../dialogs/AcceptDialog.vue'), change),
  ),
  'approve-workflows': onSeenHead((head) =>
    useOverlays().showDialog(import('../dialogs/WorkflowsDialog.vue'), head),
  ),
  'ask-review': onSeenHead((head) => call('pulls.review', head)),
  repair: onSeenHead((head, { why, label }) =>
    useOverlays().showDialog(import('../dialogs/NoteDialog.vue'), {
      action: label,
      why,
      send: async (note) => void (await call('pulls.repair', { ...head, note })),
    }),
  ),
  adopt: onSeenHead((head, { label }) =>
    useOverlays().showDialog(import('../dialogs/NoteDialog.vue'), {
      action: label,
      why: `An agent carries on ${head.item} in a new pull request. Its author's commits and credit are kept.`,
      hint: 'What is left to do, if its checks and reviews do not say.',
      send: async (note) => useNavigation().dockRun((await call('deliveries.adopt', { ...head, note })).run),
    }),
  ),
} satisfies Partial<Record<ItemActionId, PullAction>>;
