import { join } from 'node:path';
import { app, BrowserWindow, nativeImage } from 'electron';

/** Returns how to set the number on the Dock's or the taskbar's icon. */
export function createBadge(resources: string): (count: number) => void {
  if (process.platform !== 'win32') return (count) => void app.setBadgeCount(count);
  // Windows has no number, only a picture on each window's button.
  const dot = nativeImage.createFromPath(join(resources, 'tray', 'badge.png'));
  let shown = 0;
  const mark = (window: BrowserWindow): void =>
    window.setOverlayIcon(shown > 0 ? dot : null, shown > 0 ? `${shown} waiting for you` : '');
  app.on('browser-window-created', (_event, window) => window.on('show', () => mark(window)));
  return (count) => {
    shown = count;
    BrowserWindow.getAllWindows().forEach(mark);
  };
}
