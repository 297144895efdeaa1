import { useOverlays } from '../../ui/overlays/store.ts';

/** Calls `open` at a `/` that is not being typed into something, a terminal included. */
export function onSlash(open: () => unknown): void {
  window.addEventListener('keydown', (event) => {
    // Some layouts type `/` with Shift or AltGr.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    if (event.key !== '/' || isShortcut || event.defaultPrevented) return;
    const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select');
    const { dialog, menu } = useOverlays();
    if (isTyping || dialog || menu) return;
    event.preventDefault();
    open();
  });
}
