import { basename } from 'node:path';
import type { Session, SessionLink } from '../backend.ts';
import { RecordTail, removeMatches } from '../run-files.ts';
import { readConversation, type Conversation } from './conversation.ts';
import { readHook } from './hooks.ts';
import { takeBackSignIn } from './payment.ts';
import { readTelemetry, type TelemetryEvent } from './telemetry.ts';

export const TELEMETRY_FOLDER = 'telemetry';

const INTERRUPTED = 'Gemini CLI was interrupted, and waits for you.';
const DIALOG = 'Gemini CLI is asking something in its terminal.';
/** Telemetry is written once a second, so it gets this many checks to explain a title that reads Ready. */
const PATIENCE = 5;
/** What the CLI prints, before its interface opens, when Google no longer takes its sign-in. */
const ASKS_FOR_SIGN_IN = /Enter the authorization code:\s*$/;

/**
 * Hooks tell of tools at once. Telemetry comes a second later and has the last word: it alone knows usage and
 * errors, and a repository's settings cannot switch it off, as they can the hooks.
 */
export class GeminiSession implements Session {
  readonly #link: SessionLink;
  readonly #folder: string;
  readonly #ownFile: string;
  readonly #tail: RecordTail;
  #loading: Conversation | null;
  #hasHooks = false;
  #inTurn = false;
  #hookSaysOver = false;
  /** On a slow machine the title still reads Ready well into a turn. */
  #titleWasBusy = false;
  #lastRequest: 'open' | 'answered' | 'aborted' | 'failed' | null = null;
  #isIdle = false;
  #readyChecks = 0;
  #showsDialog = false;

  constructor(link: SessionLink, folder: string, ownFile: string, resumed: Conversation | null) {
    this.#loading = resumed;
    this.#link = link;
    this.#folder = folder;
    this.#ownFile = ownFile;
    this.#tail = new RecordTail(folder, `${TELEMETRY_FOLDER}/*.json`, '\n}\n');
  }

  async receive(_channel: string, payload: unknown, gone: AbortSignal): Promise<object> {
    // The CLI sends its first prompt without waiting for the conversation to load, which would then replace it.
    // It does wait for this hook.
    await this.#loading?.loaded(gone);
    this.#loading = null;
    for (const signal of readHook(payload)) {
      this.#hasHooks = true;
      this.#readyChecks = 0;
      this.#hookSaysOver = signal.type === 'turn-ended';
      if (this.#hookSaysOver) continue;
      this.#inTurn = true;
      this.#link.emit(signal);
    }
    return {};
  }

  async check(): Promise<void> {
    await this.#readTelemetry();
    const { title, text } = await this.#link.look();
    if (!title && !this.#inTurn && ASKS_FOR_SIGN_IN.test(text))
      return this.#link.emit({ type: 'failed', cause: 'signed-out' });
    const showsDialog = title.startsWith('✋');
    if (showsDialog) this.#link.emit({ type: 'waiting', reason: DIALOG });
    else if (this.#showsDialog && this.#inTurn) this.#link.emit({ type: 'working' });
    this.#showsDialog = showsDialog;
    const isBusy = showsDialog || /^[✦⏲]/.test(title);
    this.#titleWasBusy ||= isBusy;
    const mayBeOver = this.#inTurn && (this.#titleWasBusy || this.#hookSaysOver);
    this.#readyChecks = mayBeOver && title.startsWith('◇') ? this.#readyChecks + 1 : 0;
    if (this.#inTurn && !isBusy && (this.#isIdle || this.#readyChecks >= PATIENCE)) await this.#endTurn();
  }

  async finish(): Promise<void> {
    await this.#readTelemetry();
    await removeMatches(this.#folder, `${TELEMETRY_FOLDER}/*`);
    await takeBackSignIn(this.#folder);
  }

  async #readTelemetry(): Promise<void> {
    for await (const { file, record } of this.#tail.read()) {
      const event = readTelemetry(record);
      if (event?.type === 'response') this.#link.emit({ type: 'usage', usage: event.usage });
      // Any other file was left by a crash, and only its usage is still news.
      if (event && basename(file) === this.#ownFile) this.#follow(event);
    }
  }

  #follow(event: TelemetryEvent): void {
    // A resumed CLI also reports that it is idle before its first request.
    if (event.type === 'idle') return void (this.#isIdle = this.#lastRequest !== null);
    if (event.type === 'error' && event.refusal) {
      this.#inTurn = false;
      return this.#link.emit(event.refusal);
    }
    if (!event.isMain) return;
    if (event.type === 'response') this.#lastRequest = 'answered';
    else if (event.type === 'error') this.#lastRequest = event.isAborted ? 'aborted' : 'failed';
    else {
      this.#lastRequest = 'open';
      this.#isIdle = false;
      if (this.#hasHooks) return;
      this.#inTurn = true;
      this.#link.emit({ type: 'working' });
    }
  }

  async #endTurn(): Promise<void> {
    const lastRequest = this.#lastRequest;
    const isFinished = this.#hasHooks ? this.#hookSaysOver : lastRequest === 'answered';
    this.#inTurn = this.#isIdle = this.#hookSaysOver = this.#titleWasBusy = false;
    this.#lastRequest = null;
    if (lastRequest === 'failed') return this.#link.emit({ type: 'failed', cause: 'other' });
    if (!isFinished) return this.#link.emit({ type: 'waiting', reason: INTERRUPTED });
    // The hook runs all that the agent said in the turn together.
    const { lastReply } = await readConversation(this.#folder);
    if (!this.#inTurn) this.#link.emit({ type: 'turn-ended', message: lastReply });
  }
}
