import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import which from 'which';
import { desktopEnv } from './desktop.ts';
import { temporaryFolder } from './git.ts';

/** Why a test that needs a keyring must skip, or null. On Linux in CI it never may: `npm test` installs one. */
export function keyringSkipReason(): string | null {
  if (process.platform !== 'linux') return "elsewhere the keychain would be the developer's own";
  if (process.env.CI === 'true' || which.sync('gnome-keyring-daemon', { nothrow: true })) return null;
  const reason = 'GNOME Keyring is not installed (sudo apt-get install gnome-keyring libsecret-1-0)';
  console.warn(`Skipping: ${reason}`);
  return reason;
}

/** A new, unlocked GNOME Keyring on the tests' own bus. `env` makes Chromium look for it. */
export async function startKeyring() {
  const env = desktopEnv({ XDG_RUNTIME_DIR: temporaryFolder() });
  const daemon = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await once(daemon, 'spawn');
  const exited = once(daemon, 'exit');
  daemon.stdin.end('test-password-1');
  // Asked of the bus, since a call to the service itself would have the bus start another one.
  const ask = [
    '--session',
    '--print-reply',
    '--dest=org.freedesktop.DBus',
    '/',
    'org.freedesktop.DBus.GetNameOwner',
  ];
  await expect(() =>
    promisify(execFile)('dbus-send', [...ask, 'string:org.freedesktop.secrets'], { env }),
  ).toPass({ timeout: 30_000 });
  return {
    env: { XDG_CURRENT_DESKTOP: 'GNOME' },
    async stop() {
      daemon.kill();
      await exited;
    },
  };
}
