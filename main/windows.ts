import {
  BrowserWindow,
  nativeTheme,
  type BrowserWindowConstructorOptions,
  type WebContents,
  type WebFrameMain,
} from 'electron';
import type { WindowRequest } from '../engine/contract/bridge.ts';
import { messageOf } from '../engine/contract/errors.ts';
import { isAppPage, PAGE_URL } from './app-scheme.ts';
import { Gaze } from './gaze.ts';
import { recallPlacement, rememberPlacement } from './window-bounds.ts';

/** The page's own background, so that a window does not flash before its first paint. */
const BACKGROUND = { light: '#ffffff', dark: '#111215' };

/** A page that crashes again this soon would only do so for ever. */
const CRASH_LOOP_MS = 10_000;

type NavigationListener = (request: WindowRequest) => void;

export interface WindowFiles {
  preload: string;
  icon: string;
}

/** The main window and the pop-out terminals. */
export class Windows {
  readonly gaze = new Gaze();
  readonly #files: WindowFiles;
  readonly #ours = new WeakSet<WebContents>();
  readonly #terminals = new Map<string, BrowserWindow>();
  readonly #navigationListeners = new Set<NavigationListener>();
  #main: BrowserWindow | null = null;
  #waitingRequest: WindowRequest | null = null;

  constructor(files: WindowFiles) {
    this.#files = files;
  }

  /** Whether a message came from the top frame of the app's page, in a window that was opened here. */
  trusts(sender: WebContents, frame: WebFrameMain | null): boolean {
    return this.#ours.has(sender) && frame === sender.mainFrame && isAppPage(frame.url);
  }

  get main(): BrowserWindow | null {
    return this.#main;
  }

  showMain(): BrowserWindow {
    if (this.#main) return bringForward(this.#main);
    const { bounds, maximized } = recallPlacement();
    const window = this.#open(PAGE_URL, { ...bounds, minWidth: 720, minHeight: 480, title: 'Skep' });
    if (maximized) window.maximize();
    window.on('close', () => rememberPlacement(window));
    window.on('closed', () => {
      this.#main = null;
      this.#navigationListeners.clear();
    });
    window.webContents.on('did-navigate', () => this.#navigationListeners.clear());
    window.webContents.on('render-process-gone', () => this.#navigationListeners.clear());
    this.#main = window;
    return window;
  }

  showTerminal(id: string, title: string): void {
    const existing = this.#terminals.get(id);
    if (existing) return void bringForward(existing);
    const size = { width: 960, height: 620, minWidth: 360, minHeight: 200 };
    const window = this.#open(`${PAGE_URL}#terminal/${id}`, { ...size, title });
    window.on('page-title-updated', (event) => event.preventDefault());
    window.on('closed', () => this.#terminals.delete(id));
    this.#terminals.set(id, window);
    this.gaze.report(window.webContents, { inbox: false, subjects: [id] });
  }

  /** A page that is still loading gets the request as soon as it listens. */
  navigate(request: WindowRequest): void {
    this.#waitingRequest = request;
    this.showMain();
    this.#deliverRequest();
  }

  onNavigate(sender: WebContents, listener: NavigationListener): () => void {
    if (sender === this.#main?.webContents) this.#navigationListeners.add(listener);
    this.#deliverRequest();
    return () => this.#navigationListeners.delete(listener);
  }

  #deliverRequest(): void {
    const request = this.#waitingRequest;
    if (!request || this.#navigationListeners.size === 0) return;
    this.#waitingRequest = null;
    for (const listener of this.#navigationListeners) listener(request);
  }

  #open(url: string, options: BrowserWindowConstructorOptions): BrowserWindow {
    const window = new BrowserWindow({
      ...options,
      icon: this.#files.icon,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      webPreferences: {
        preload: this.#files.preload,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    this.#ours.add(window.webContents);
    this.gaze.watch(window);
    reloadAfterCrash(window.webContents);
    window.loadURL(url).catch((error: unknown) => {
      if (!window.isDestroyed()) console.error(`Skep could not load its window: ${messageOf(error)}`);
    });
    return window;
  }
}

function bringForward(window: BrowserWindow): BrowserWindow {
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
  return window;
}

function reloadAfterCrash(contents: WebContents): void {
  let lastCrash = -Infinity;
  contents.on('render-process-gone', (_event, { reason }) => {
    const looping = performance.now() - lastCrash < CRASH_LOOP_MS;
    lastCrash = performance.now();
    if (looping || reason === 'clean-exit') return;
    // Chromium is still taking the old process down while this event runs.
    setImmediate(() => {
      if (!contents.isDestroyed()) contents.reload();
    });
  });
}
