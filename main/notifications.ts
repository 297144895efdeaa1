import { Notification } from 'electron';
import type { Destination } from '../engine/contract/bridge.ts';
import type { Notice } from '../engine/host.ts';

/** A notification stays clickable in the system's list long after it has left the screen. */
const KEPT = 200;

/** Linux notification servers read the body, but not the title, as markup. */
function asPlainText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function createNotifier(icon: string, open: (to: Destination) => void): (notice: Notice) => void {
  // A notification that has been garbage collected reports no click.
  const recent: Notification[] = [];
  return ({ title, body, destination }) => {
    if (!Notification.isSupported()) return;
    // macOS shows the app's icon by itself, and would show this one beside it.
    const notification = new Notification({
      title,
      body: asPlainText(body),
      ...(process.platform !== 'darwin' && { icon }),
    });
    notification.on('click', () => open(destination));
    if (recent.push(notification) > KEPT) recent.shift()?.close();
    notification.show();
  };
}
