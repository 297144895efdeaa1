import type { EventEmitter } from 'node:events';
import { app, BrowserWindow, dialog, powerMonitor, type Event, type MessageBoxOptions } from 'electron';
import { sum } from 'es-toolkit';
import { LIVE_STATES } from '../engine/contract/runs.ts';
import type { Engine } from '../engine/host.ts';
import type { Windows } from './windows.ts';

function question(live: number): MessageBoxOptions {
  const [runs, they] = live === 1 ? ['1 run is', 'It resumes'] : [`${live} runs are`, 'They resume'];
  return {
    type: 'question',
    title: 'Quit Skep',
    message: `${runs} live. Quit Skep?`,
    detail: `${they} at the next start, with the same conversation and workspace. To leave the work going, close the window instead.`,
    buttons: ['Keep running', 'Quit Skep'],
    defaultId: 0,
    cancelId: 0,
    noLink: true,
  };
}

/** The owner is asked before a quit interrupts runs. The system is not. Make it once the app is ready. */
export class Quitting {
  readonly #engine: Promise<Engine>;
  readonly #windows: Windows;
  readonly #decided = new AbortController();
  #isAsking = false;

  constructor(engine: Promise<Engine>, windows: Windows) {
    this.#engine = engine;
    this.#windows = windows;
    // These replace Electron's own handlers, under which a second signal kills the app halfway.
    // Ctrl-C sends two: one from the terminal and one from the launcher.
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => this.now());
    (powerMonitor as EventEmitter).on('shutdown', (event?: Event) => {
      // On Linux this has the system wait a moment, while the agents are ended.
      if (process.platform === 'linux') event?.preventDefault();
      this.now();
    });
    app.on('before-quit', (event) => {
      // The Dock's Quit passes through none of Skep's menus.
      if (process.platform !== 'darwin' || this.decided.aborted) return this.#decided.abort();
      event.preventDefault();
      void this.ask();
    });
  }

  /** Aborts once Skep is quitting, which closes any dialog that was given it. */
  get decided(): AbortSignal {
    return this.#decided.signal;
  }

  now(): void {
    this.#decided.abort();
    app.quit();
  }

  async ask(): Promise<void> {
    if (this.#isAsking || this.decided.aborted) return;
    this.#isAsking = true;
    try {
      const live = await this.#liveRuns();
      if (live === 0 || (await this.#confirms(live))) this.now();
    } finally {
      this.#isAsking = false;
    }
  }

  /** An engine that has failed runs nothing, and must not stand in the way of quitting. */
  async #liveRuns(): Promise<number> {
    const status = await this.#engine.then((engine) => engine.call('app.status', {})).catch(() => null);
    return status ? sum(LIVE_STATES.map((state) => status.summary.runs[state])) : 0;
  }

  async #confirms(live: number): Promise<boolean> {
    if (this.decided.aborted) return false;
    const options = { ...question(live), signal: this.decided };
    // On macOS a dialog with no window would hold this thread, and the engine with it.
    const parent =
      process.platform === 'darwin' ? this.#windows.showMain() : BrowserWindow.getFocusedWindow();
    const { response } = await (parent
      ? dialog.showMessageBox(parent, options)
      : dialog.showMessageBox(options));
    return response === 1;
  }
}
