import { once } from 'node:events';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { app, dialog, safeStorage } from 'electron';
import { createHome, homeRoot, type Home } from '../engine/config/home.ts';
import { locateInstallation } from '../engine/config/installation.ts';
import { messageOf } from '../engine/contract/errors.ts';
import type { Engine, Host } from '../engine/host.ts';
import { registerAppScheme, serveAppFiles } from './app-scheme.ts';
import { serveBridge } from './bridge.ts';
import { createKeychain } from './keychain.ts';
import { lockDown } from './lockdown.ts';
import { homeOfLogin, startAtLogin, wasStartedAtLogin } from './login-item.ts';
import { installMenu } from './menu.ts';
import { createNotifier } from './notifications.ts';
import { keepAwake, power } from './power.ts';
import { Quitting } from './quit.ts';
import { closeEngineOnQuit } from './shutdown.ts';
import { tellStillRunning } from './still-running.ts';
import { showTray } from './tray.ts';
import { Windows } from './windows.ts';

/** Windows shows notifications only under the id that the installer registered. */
const APP_ID = 'app.skep.desktop';
const PAGE_PATIENCE_MS = 1_000;

/** The menu is made before there is an engine to ask about. */
let askToQuit = (): void => app.quit();

async function loadEngine(home: Home, notify: Host['notify']): Promise<Engine> {
  const { startEngine } = await import('../engine/engine.ts');
  const engine = await startEngine({
    homeRoot: home.root,
    env: process.env,
    now: Date.now,
    notify,
    keychain: createKeychain(safeStorage),
    power,
    keepAwake,
    startAtLogin: (isWanted) => startAtLogin(home.root, isWanted),
  });
  // Busy runs would grow V8's young heap to 64 MB of garbage. Set any sooner, this would void the compile cache.
  setFlagsFromString('--semi-space-growth-factor=1');
  return engine;
}

async function open(home: Home): Promise<void> {
  const { resources } = locateInstallation();
  const icon = join(resources, 'icon.png');
  const windows = new Windows({ preload: join(import.meta.dirname, '../preload/index.cjs'), icon });
  serveAppFiles(join(import.meta.dirname, '../renderer'));
  // Loading the engine holds this thread, which also serves the page. So the page goes first; its calls wait.
  const pageLoaded = wasStartedAtLogin() ? null : once(windows.showMain().webContents, 'dom-ready');
  const notify = createNotifier(icon, (destination) => windows.navigate(destination));
  const engine = Promise.race([pageLoaded, setTimeout(PAGE_PATIENCE_MS)]).then(() =>
    loadEngine(home, notify),
  );
  serveBridge({ engine, windows, settingsFile: home.settingsFile });
  closeEngineOnQuit(engine);
  const quitting = new Quitting(engine, windows);
  askToQuit = () => void quitting.ask();

  const comeBack = (): void => {
    if (!quitting.decided.aborted) windows.showMain();
  };
  app.on('second-instance', comeBack);
  app.on('activate', comeBack);
  // With a listener here, Electron stays alive.
  app.on('window-all-closed', () => {
    tellStillRunning(notify, quitting).catch((error: unknown) =>
      console.error(`Skep could not say that it is still running: ${messageOf(error)}`),
    );
  });
  const started = await engine;
  if (!quitting.decided.aborted) showTray({ engine: started, windows, resources, quit: askToQuit });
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
  installMenu(() => askToQuit());
  await app.whenReady();
  await open(home);
}

// Not awaited: Electron becomes ready only after this module has finished.
main().catch(explainAndExit);
