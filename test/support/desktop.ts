import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { desktopFlags, findRuntime, ROOT } from '../../bin/runtime.js';
import { temporaryFolder } from './git.ts';

export { temporaryFolder as scratchFolder };

export interface LaunchOptions {
  /** SKEP_HOME. */
  home: string;
  env?: Record<string, string>;
  /** Runs the folder that `npm run package` built, not the checkout. */
  packaged?: boolean;
  args?: string[];
}

export interface Launched {
  app: ElectronApplication;
  page: Page;
}

const INHERITED = [
  ...['PATH', 'TMPDIR', 'DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['SystemRoot', 'ComSpec', 'PATHEXT', 'TEMP', 'TMP'],
];

/** Only what a program needs to reach the virtual desktop, with a throw-away HOME unless `env` names one. */
export function desktopEnv(env: Record<string, string> = {}): Record<string, string> {
  if (process.platform === 'linux' && !process.env.SKEP_VIRTUAL_DESKTOP) {
    throw new Error(
      'Run desktop tests with `npm run test:desktop`, which gives them a display of their own.',
    );
  }
  const inherited = INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  const HOME = env.HOME ?? temporaryFolder();
  const bus = process.env.DBUS_SESSION_BUS_ADDRESS;
  return {
    ...Object.fromEntries(inherited),
    // Chromium also talks to the system bus, and the machine's own is none of a test's business.
    ...(bus && { DBUS_SYSTEM_BUS_ADDRESS: bus }),
    HOME,
    USERPROFILE: HOME,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    NO_AT_BRIDGE: '1',
    ...env,
  };
}

/** The packaged app's executable and its `skep` command. */
export function packagedApp(): { executable: string; command: string } {
  const arch = process.arch === 'x64' ? '' : `-${process.arch}`;
  const [folder, executable, command] =
    process.platform === 'darwin'
      ? [`mac${arch}/Skep.app/Contents`, 'MacOS/Skep', 'Resources/bin/skep']
      : process.platform === 'win32'
        ? [`win${arch}-unpacked`, 'Skep.exe', 'resources/bin/skep.cmd']
        : [`linux${arch}-unpacked`, 'skep', 'resources/bin/skep'];
  const base = join(ROOT, 'dist', folder);
  if (!existsSync(base)) throw new Error('There is no packaged app. Run `npm run package`.');
  return { executable: join(base, executable), command: join(base, command) };
}

export function checkoutRuntime(): string {
  const runtime = findRuntime();
  if (!runtime) throw new Error('There is no Electron runtime. Run `npm run build`.');
  return runtime.executable;
}

export async function launchElectron(
  executablePath: string,
  args: string[],
  env: Record<string, string>,
): Promise<Launched> {
  const app = await _electron.launch({
    executablePath,
    args: [...args, ...desktopFlags(executablePath)],
    env: desktopEnv(env),
    // Playwright would otherwise turn the sandbox off for every user.
    chromiumSandbox: true,
    timeout: 90_000,
  });
  if (process.platform === 'darwin') {
    // There Playwright's quit looks like the Dock's, which asks when runs are live. A signal does not.
    const close = app.close.bind(app);
    app.close = () => app.evaluate(() => process.emit('SIGTERM')).then(close, close);
  }
  return { app, page: await app.firstWindow({ timeout: 90_000 }) };
}

/** The caller closes it, with `app.close()`. */
export async function launchApp({ home, env, packaged, args: more = [] }: LaunchOptions): Promise<Launched> {
  const [executable, args] = packaged ? [packagedApp().executable, []] : [checkoutRuntime(), [ROOT]];
  const launched = await launchElectron(executable, [...args, ...more], { SKEP_HOME: home, ...env });
  await launched.page.waitForURL('skep-app://**');
  return launched;
}
