import { WebContentsView } from 'electron';
import { withTimeout } from 'es-toolkit';
import pLimit from 'p-limit';
import { SkepError } from '../engine/contract/errors.ts';
import type { SoundPage } from '../engine/contract/sounds.ts';
import { SOUND_PAGE_URL } from './app-scheme.ts';

/** Long enough that one process serves a burst, or the owner trying sounds out. */
const KEPT_MS = 10_000;
/** A page that has crashed never answers. */
const PATIENCE_MS = 30_000;

/**
 * Runs the page that plays sounds, one request at a time. It belongs to no window, so it works while Skep is in the
 * tray, and its process lasts only while there is something to play. The owner's files are decoded in its sandbox.
 */
export class SoundPlayer {
  readonly #inTurn = pLimit(1);
  #view: WebContentsView | null = null;
  #idle: NodeJS.Timeout | undefined;

  ask<Name extends keyof SoundPage>(name: Name, ...args: Parameters<SoundPage[Name]>): Promise<boolean> {
    return this.#inTurn(async () => {
      clearTimeout(this.#idle);
      try {
        const answer = await withTimeout(
          () => this.#run(`sounds.${name}(...${JSON.stringify(args)})`),
          PATIENCE_MS,
        );
        this.#idle = setTimeout(() => this.#close(), KEPT_MS);
        return answer === true;
      } catch {
        this.#close();
        throw new SkepError('unavailable', "Skep could not play a sound. Check the system's sound output.");
      }
    });
  }

  async #run(script: string): Promise<unknown> {
    const isNew = this.#view === null;
    this.#view ??= new WebContentsView({
      webPreferences: { sandbox: true, spellcheck: false, backgroundThrottling: false },
    });
    const { webContents } = this.#view;
    if (isNew) await webContents.loadURL(SOUND_PAGE_URL);
    return webContents.executeJavaScript(script);
  }

  #close(): void {
    this.#view?.webContents.close();
    this.#view = null;
  }
}
