import { onUnmounted } from 'vue';
import { useOverlays } from '../ui/overlays/store.ts';

function nameOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  if (ctrlKey || metaKey || altKey) return '';
  return `${shiftKey && key !== '?' ? 'Shift ' : ''}${key.toUpperCase()}`;
}

/**
 * Hears a list's keys wherever the focus is, unless they could be meant for something else.
 * `keys` says what each does. Those in `askForText` open a dialog to type in.
 */
export function useListKeys<Key extends string>(
  keys: Record<Key, string>,
  press: (key: Key) => unknown,
  askForText: NoInfer<Key>[],
): void {
  const overlays = useOverlays();
  let awaitsText = false;

  async function onKey(event: KeyboardEvent): Promise<void> {
    const key = nameOf(event) as Key;
    const isElsewhere = (event.target as Element).closest(
      'input:not([type=checkbox]), textarea, select, [data-panel], [role=dialog]',
    );
    if (!Object.hasOwn(keys, key) || event.defaultPrevented || isElsewhere) return;
    if (overlays.dialog || overlays.menu) return;
    event.preventDefault();
    // What is typed while the dialog is still loading is meant for it, and is no row of commands.
    if (awaitsText || (event.repeat && key !== 'J' && key !== 'K')) return;
    const asks = askForText.includes(key);
    awaitsText = asks;
    await overlays.attempt(null, () => press(key), keys[key]);
    if (asks) awaitsText = false;
  }

  const listener = (event: KeyboardEvent): void => void onKey(event);
  document.addEventListener('keydown', listener);
  onUnmounted(() => document.removeEventListener('keydown', listener));
}
