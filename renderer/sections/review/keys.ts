import { onUnmounted } from 'vue';
import type { ItemActionId } from '#contract/items.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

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

function keyOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): Key | null {
  if (ctrlKey || metaKey || altKey) return null;
  const name = `${shiftKey && key !== '?' ? 'Shift ' : ''}${key.toUpperCase()}`;
  return Object.hasOwn(KEYS, name) ? (name as Key) : null;
}

/** Hears the queue's keys wherever the focus is, unless they could be meant for something else. */
export function useQueueKeys(press: (key: Key) => unknown): void {
  const overlays = useOverlays();
  let awaitsNote = false;

  async function onKey(event: KeyboardEvent): Promise<void> {
    const key = keyOf(event);
    const isElsewhere = (event.target as Element).closest(
      'input:not([type=checkbox]), textarea, select, [data-panel], [role=dialog]',
    );
    if (!key || event.defaultPrevented || isElsewhere || overlays.dialog || overlays.menu) return;
    event.preventDefault();
    // What is typed while the dialog for a note is still loading is that note, not a row of commands.
    if (awaitsNote || (event.repeat && key !== 'J' && key !== 'K')) return;
    awaitsNote = key === ACTION_KEYS.repair;
    await overlays.attempt(null, () => press(key));
    if (key === ACTION_KEYS.repair) awaitsNote = false;
  }

  const listener = (event: KeyboardEvent): void => void onKey(event);
  document.addEventListener('keydown', listener);
  onUnmounted(() => document.removeEventListener('keydown', listener));
}
