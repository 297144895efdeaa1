import { useOverlays } from '../ui/overlays/store.ts';

/** Keys typed straight after the shortcut would be lost while the palette loads, so it loads once the page is idle. */
export function preloadPalette(): void {
  setTimeout(() => void import('./dialogs/CommandPalette.vue'), 500);
}

export function openPalette(): Promise<void> {
  return useOverlays().showDialog(import('./dialogs/CommandPalette.vue'), {});
}
