import { once } from 'node:events';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { app, dialog, Menu, safeStorage, shell } from 'electron';
import { createHome, homeRoot, type Home } from '../engine/config/home.ts';
import { locateInstallation } from '../engine/config/installation.ts';
import type { WindowRequest } from '../engine/contract/bridge.ts';
import { messageOf } from '../engine/contract/errors.ts';
import type { Engine, Host } from '../engine/host.ts';
import { registerAppScheme, serveAppFiles } from './app-scheme.ts';
import { serveBridge } from './bridge.ts';
import { createDesk } from './desk.ts';
import { createKeychain } from './keychain.ts';
import { collectLinks } from './link-events.ts';
import { parseLink } from './links.ts';
import { lockDown } from './lockdown.ts';
import { homeOfLogin, startAtLogin, wasStartedAtLogin } from './login-item.ts';
import { AppMenu } from './menu.ts';
import { Notifier } from './notifications.ts';
import { keepAwake, power } from './power.ts';
import { Quitting } from './quit.ts';
import { closeEngineOnQuit } from './shutdown.ts';
import { Sounds } from './sounds.ts';
import { tellStillRunning } from './still-running.ts';
import { showTray } from './tray.ts';
import { Windows } from './windows.ts';

/** Windows shows notifications only under the id that the installer registered. */
const APP_ID = 'app.skep.desktop';
const PAGE_PATIENCE_MS = 1_000;

async function loadEngine(home: Home, outlets: Pick<Host, 'notify' | 'desk'>): Promise<Engine> {
  const { startEngine } = await import('../engine/engine.ts');
  const engine = await startEngine({
    homeRoot: home.root,
    env: process.env,
    now: Date.now,
    ...outlets,
    keychain: createKeychain(safeStorage),
    power,
    keepAwake,
    startAtLogin: (isWanted) => startAtLogin(home.root, isWanted),
  });
  // Busy runs would grow V8's young heap to 64 MB of garbage. Set any sooner, this would void the compile cache.
  setFlagsFromString('--semi-space-growth-factor=1');
  return engine;
}

async function open(home: Home, onLink: (listener: (link: string) => void) => void): Promise<void> {
  const { resources } = locateInstallation();
  const icon = join(resources, 'icon.png');
  const windows = new Windows({ preload: join(import.meta.dirname, '../preload/index.cjs'), icon });
  const ask = (request: WindowRequest): void => {
    if (!quitting.decided.aborted) windows.navigate(request);
  };
  const quit = (): void => void quitting.ask();
  const setPaused = (paused: boolean): void =>
    void engine
      .then((started) => started.call('app.pause', { paused }))
      .catch((error: unknown) => dialog.showErrorBox('Skep could not pause or resume', messageOf(error)));
  const menu = new AppMenu({ ask, quit, setPaused, showLogs: () => void shell.openPath(home.logs) });
  serveAppFiles(join(import.meta.dirname, '../renderer'));
  // Loading the engine holds this thread, which also serves the page. So the page goes first; its calls wait.
  const pageLoaded = wasStartedAtLogin() ? null : once(windows.showMain().webContents, 'dom-ready');
  const notifier = new Notifier({ icon, open: ask, engine: () => engine });
  const notify: Host['notify'] = (notice) => notifier.show(notice);
  const sounds = new Sounds(join(home.root, 'sounds'));
  const engine: Promise<Engine> = Promise.race([pageLoaded, setTimeout(PAGE_PATIENCE_MS)]).then(() =>
    loadEngine(home, { notify, desk: createDesk(windows, notifier, sounds) }),
  );
  serveBridge({ engine, windows, menu, sounds, settingsFile: home.settingsFile });
  closeEngineOnQuit(engine);
  const quitting = new Quitting(engine, windows);
  app.once('will-quit', () => notifier.withdrawAll());

  const comeBack = (): void => {
    if (!quitting.decided.aborted) windows.showMain();
  };
  app.on('second-instance', comeBack);
  app.on('activate', comeBack);
  onLink((link) => ask(parseLink(link) ?? { command: 'bad-link' }));
  // With a listener here, Electron stays alive.
  app.on('window-all-closed', () => {
    tellStillRunning(notify, quitting).catch((error: unknown) =>
      console.error(`Skep could not say that it is still running: ${messageOf(error)}`),
    );
  });
  const started = await engine;
  if (!quitting.decided.aborted)
    showTray({ engine: started, windows, notifier, menu, resources, setPaused, quit });
}

async function explainAndExit(error: unknown): Promise<void> {
  const detail = messageOf(error);
  console.error(`Skep cannot start. ${detail}`);
  await app.whenReady();
  await dialog.showMessageBox({ type: 'error', message: 'Skep cannot start', detail, buttons: ['Quit'] });
  app.exit(1);
}

async function main(): Promise<void> {
  lockDown();
  const home = createHome(homeOfLogin() || homeRoot());
  // Electron keeps its single-instance lock in this folder, so there is one app for each SKEP_HOME.
  app.setPath('userData', join(home.root, 'desktop'));
  if (!app.requestSingleInstanceLock()) {
    console.log('Skep is already open.');
    return app.exit(0);
  }
  enableCompileCache(join(home.root, 'desktop', 'compiled'));
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  registerAppScheme();
  // Or Electron would build its own first.
  Menu.setApplicationMenu(null);
  const onLink = collectLinks(home.root);
  await app.whenReady();
  await open(home, onLink);
}

// Not awaited: Electron becomes ready only after this module has finished.
main().catch(explainAndExit);
