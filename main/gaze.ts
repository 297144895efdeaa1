import { BrowserWindow, type WebContents } from 'electron';
import type { OnScreen } from '../engine/contract/notices.ts';

/** A window keeps the focus after its owner has left the room. */
const LEFT_AFTER_MS = 3 * 60_000;

/** What the owner is looking at. */
export class Gaze {
  readonly #shown = new WeakMap<WebContents, OnScreen>();
  #activeAt = 0;

  get activeAt(): number {
    return this.#activeAt;
  }

  watch(window: BrowserWindow): void {
    const { webContents } = window;
    const noteActivity = (): void => void (this.#activeAt = Date.now());
    window.on('focus', noteActivity);
    webContents.on('input-event', noteActivity);
    webContents.on('render-process-gone', () => this.#shown.delete(webContents));
  }

  report(contents: WebContents, shown: OnScreen): void {
    this.#shown.set(contents, shown);
  }

  read(): OnScreen | null {
    const window = BrowserWindow.getFocusedWindow();
    if (!window?.isVisible() || window.isMinimized() || Date.now() - this.#activeAt > LEFT_AFTER_MS)
      return null;
    return this.#shown.get(window.webContents) ?? null;
  }
}
