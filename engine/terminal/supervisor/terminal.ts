import type { TerminalEvent } from '../../contract/terminal.ts';
import type { Glance } from '../processes.ts';
import type { Recording } from '../protocol.ts';
import type { Size } from './emulator.ts';
import { TerminalLog } from './log.ts';
import { renderHistory, sizesIn } from './replay.ts';
import { Screen } from './screen.ts';
import type { View } from './view.ts';

const DEFAULT_SIZE = { cols: 120, rows: 30 };
const BATCH_MS = 5;
/** A terminal with no process and no view is dropped from memory after this long. */
const IDLE_MS = 30_000;
/** How much of the log's end rebuilds the screen, and a view's scrollback. Bounded, so a log's size costs nothing. */
const SCREEN_BYTES = 128 * 1024;
const HISTORY_BYTES = 256 * 1024;
// eslint-disable-next-line no-control-regex
const UNFINISHED_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*)?$/;

/** The process that runs in a terminal. */
export interface Occupant {
  write(data: string): void;
  resize(cols: number, rows: number): void;
  setPaused(isPaused: boolean): void;
}

/** A named terminal: its log, its screen and its views, across the processes that run in it. */
export class Terminal {
  size: Size;
  readonly #log: TerminalLog;
  readonly #screen: Screen;
  /** In the order in which they last claimed the size. */
  readonly #views = new Set<View>();
  readonly #idleTimer: NodeJS.Timeout;
  #occupant: Occupant | null = null;
  #batch = '';
  #batchTimer: NodeJS.Timeout | undefined;
  #isEchoDue = false;

  constructor(logParts: [string, string], onDropped: () => void) {
    this.#log = new TerminalLog(logParts);
    const past = this.#log.tail(SCREEN_BYTES);
    this.size = sizesIn(past).at(-1)?.size ?? DEFAULT_SIZE;
    this.#screen = new Screen(
      this.size,
      past,
      (reply) => this.#occupant?.write(reply),
      () => this.#regulate(),
    );
    this.#idleTimer = setTimeout(() => {
      if (this.isLive || this.#views.size > 0) return;
      this.#screen.dispose();
      this.#log.rest();
      onDropped();
    }, IDLE_MS);
  }

  get isLive(): boolean {
    return this.#occupant !== null;
  }

  begin(occupant: Occupant, recording: Recording): void {
    this.#occupant = occupant;
    this.#screen.beginProcess();
    this.#log.beginRound(recording, this.size);
    this.#broadcast({ type: 'live', live: true });
  }

  async end(): Promise<void> {
    this.#flush();
    this.#batch += await this.#screen.tidyingSequence();
    this.#flush();
    this.#log.resize(this.size);
    this.#log.rest();
    this.#occupant = null;
    this.#broadcast({ type: 'live', live: false });
    this.#idleTimer.refresh();
  }

  print(data: string): void {
    this.#batch += data;
    // The echo of a key does not wait for company.
    if (this.#isEchoDue) this.#flush();
    else this.#batchTimer ??= setTimeout(() => this.#flush(), BATCH_MS);
    this.#isEchoDue = false;
  }

  look(): Promise<Pick<Glance, 'title' | 'text'>> {
    this.#flush();
    return this.#screen.look();
  }

  announce(text: string): void {
    const line = text.replace(/[\t\n]+/g, ' ').replace(/\p{Cc}/gu, '');
    this.#batch += `\x1b[0;2m${line}\x1b[0m\r\n`;
    this.#flush();
    if (!this.isLive) this.#log.rest();
    this.#idleTimer.refresh();
  }

  type(data: string): void {
    this.#isEchoDue = true;
    this.#occupant?.write(data);
  }

  fit(view: View, wish: Size, claims: boolean): void {
    view.wish = wish;
    if (claims && this.#views.delete(view)) this.#views.add(view);
    this.#followWishes();
  }

  attach(view: View): void {
    this.#flush();
    this.#views.add(view);
    void this.#showScreen(view);
  }

  acknowledge(view: View, characters: number): void {
    view.acknowledge(characters);
    if (view.needsScreen) void this.#showScreen(view);
    this.#regulate();
  }

  detach(view: View): void {
    this.#views.delete(view);
    this.#followWishes();
    this.#regulate();
    this.#idleTimer.refresh();
  }

  #followWishes(): void {
    const size = [...this.#views].findLast(({ wish }) => wish)?.wish;
    if (!size || (size.cols === this.size.cols && size.rows === this.size.rows)) return;
    this.#flush();
    this.size = size;
    this.#log.resize(size);
    if (!this.isLive) this.#log.rest();
    this.#screen.resize(size);
    this.#broadcast({ type: 'size', ...size });
    this.#occupant?.resize(size.cols, size.rows);
  }

  async #showScreen(view: View): Promise<void> {
    // The log, the screen and the view's stream are all cut at this one point.
    this.#flush();
    const { size } = this;
    const past = this.#log.tail(HISTORY_BYTES);
    view.awaitScreen();
    view.show({ type: 'live', live: this.isLive }, () => this.#regulate());
    const parts = await Promise.all([renderHistory(past, size), this.#screen.snapshot()]);
    const unfinished = UNFINISHED_SEQUENCE.exec(past.slice(-1_000))?.[0] ?? '';
    view.start({ type: 'screen', data: parts.join('') + unfinished, ...size });
  }

  #flush(): void {
    clearTimeout(this.#batchTimer);
    this.#batchTimer = undefined;
    const data = this.#batch;
    if (data === '') return;
    this.#batch = '';
    this.#broadcast({ type: 'data', data });
    this.#log.append(data);
    this.#screen.write(data);
    this.#regulate();
  }

  #broadcast(event: TerminalEvent): void {
    for (const view of this.#views) view.show(event, () => this.#regulate());
  }

  #regulate(): void {
    this.#occupant?.setPaused(this.#screen.isBehind || [...this.#views].some((view) => view.holdsBack));
  }
}
