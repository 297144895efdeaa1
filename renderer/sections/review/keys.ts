import type { ItemActionId } from '#contract/items.ts';

export const KEYS = {
  J: 'Next pull request',
  K: 'Previous pull request',
  D: 'Move into the diff',
  U: 'Show the newer commit',
  A: 'Approve, let Skep merge',
  'Shift M': 'Merge now',
  W: 'Keep Skep from merging',
  S: 'Send back to its agent',
  C: 'Clear the alerts',
  R: "Have it reviewed, or accept an outsider's",
  H: 'Hold',
  'Shift H': 'Release the hold',
  'Shift C': 'Close the pull request',
  X: 'Tick or untick',
  'Shift A': 'Approve the ticked',
  'Shift W': 'Keep Skep from merging the ticked',
  B: 'Approve all version bumps',
  '?': 'Show these keys',
};
export type Key = keyof typeof KEYS;

/** No key is a toggle, so a change of state under the owner's fingers never turns one into its opposite. */
export const ACTION_KEYS: Partial<Record<ItemActionId, Key>> = {
  approve: 'A',
  merge: 'Shift M',
  withdraw: 'W',
  repair: 'S',
  'clear-alerts': 'C',
  'ask-review': 'R',
  'accept-pull': 'R',
  hold: 'H',
  release: 'Shift H',
  close: 'Shift C',
};
