import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { app, dialog } from 'electron';
import type { Host } from '../engine/host.ts';
import type { Quitting } from './quit.ts';

const TITLE = 'Skep is still running';
const BUS_TIMEOUT_MS = 5_000;
const ASK_FOR_A_TRAY = [
  ...['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/org/freedesktop/DBus'],
  ...['org.freedesktop.DBus.NameHasOwner', 'string:org.kde.StatusNotifierWatcher'],
];

/** Electron makes its icon without complaint where nothing shows it, as on plain GNOME. */
async function surelyHasTray(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const reply = await promisify(execFile)('dbus-send', ASK_FOR_A_TRAY, { timeout: BUS_TIMEOUT_MS }).catch(
    () => null,
  );
  return reply?.stdout.includes('boolean true') ?? false;
}

/** Says, the first time that the last window closes, where Skep has gone. */
export async function tellStillRunning(notify: Host['notify'], quitting: Quitting): Promise<void> {
  const told = join(app.getPath('userData'), 'told-still-running');
  if (existsSync(told)) return;
  await writeFile(told, '');
  const hasTray = await surelyHasTray();
  if (quitting.decided.aborted) return;
  if (hasTray) {
    const place = process.platform === 'darwin' ? 'menu bar' : 'tray';
    const body = `Agents carry on with the window closed. Open or quit Skep from its icon in the ${place}.`;
    return notify({ title: TITLE, body, destination: { section: 'home' } });
  }
  // With no icon to remind them, the owner must not miss this.
  const { response } = await dialog.showMessageBox({
    type: 'info',
    title: 'Skep',
    message: TITLE,
    detail:
      'Agents carry on with the window closed. This desktop may show no tray icon: to get the window back, start Skep again. To quit from there, press Ctrl+Shift+Q.',
    buttons: ['Keep running', 'Quit Skep'],
    defaultId: 0,
    cancelId: 0,
    signal: quitting.decided,
  });
  if (response === 1) await quitting.ask();
}
