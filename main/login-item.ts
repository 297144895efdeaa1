import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { homeRoot } from '../engine/config/home.ts';
import { autostartEntry, autostartName } from './autostart-entry.ts';

/** Its value is the SKEP_HOME to use, since a login has none of the shell's variables. */
const SWITCH = 'at-login';
/** Without the ones that it was given, the runtime may not start on this computer. */
const KEPT_SWITCHES = ['disable-gpu', 'no-sandbox'];
const IS_MAC = process.platform === 'darwin';

/** Empty unless a login item of ours started the app and named one. */
export function homeOfLogin(): string {
  return app.commandLine.getSwitchValue(SWITCH);
}

export function wasStartedAtLogin(): boolean {
  return IS_MAC ? app.getLoginItemSettings().wasOpenedAtLogin : app.commandLine.hasSwitch(SWITCH);
}

function loginCommand(root: string): string[] {
  return [
    // An AppImage's own executable is in a mount that goes when it quits.
    (app.isPackaged && process.env.APPIMAGE) || process.execPath,
    ...(app.isPackaged ? [] : [app.getAppPath()]),
    ...KEPT_SWITCHES.filter((name) => app.commandLine.hasSwitch(name)).map((name) => `--${name}`),
    `--${SWITCH}=${root}`,
  ];
}

function register(root: string, openAtLogin: boolean): void {
  const command = loginCommand(root);
  if (IS_MAC) return app.setLoginItemSettings({ openAtLogin });
  if (process.platform === 'win32') {
    const [path, ...args] = command;
    const name = autostartName(root).replace('.desktop', '');
    return app.setLoginItemSettings({ openAtLogin, name, path, args: args.map((arg) => `"${arg}"`) });
  }
  const file = join(app.getPath('appData'), 'autostart', autostartName(root));
  if (!openAtLogin) return rmSync(file, { force: true });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, autostartEntry(command));
}

/**
 * A note of what was registered is what lets Skep undo only its own entry, and leave one alone that the owner has
 * since switched off in the system's settings.
 */
export function startAtLogin(root: string, isWanted: boolean): void {
  const note = join(app.getPath('userData'), 'login-item');
  const noted = existsSync(note) ? readFileSync(note, 'utf8') : null;
  const wanted = isWanted ? JSON.stringify(loginCommand(root)) : null;
  if (wanted === noted) return;
  if (IS_MAC && isWanted) {
    if (!app.isPackaged || root !== homeRoot({}))
      throw new Error(
        'On macOS only the installed app can start at login, and only with the default SKEP_HOME.',
      );
    if (noted === null && app.getLoginItemSettings().openAtLogin) return;
  }
  register(root, isWanted);
  if (wanted === null) rmSync(note);
  else writeFileSync(note, wanted);
}
