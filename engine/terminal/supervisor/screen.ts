import type { IMarker } from '@xterm/headless';
import { FloodGate } from '../../contract/flood.ts';
import type { Glance } from '../processes.ts';
import { createEmulator, type Emulator, type Size } from './emulator.ts';
import { replay } from './replay.ts';

/** Enough to refill a screen that grows taller, as a view does. The rest of the scrollback is in the log. */
const SPARE_LINES = 100;
/** Characters waiting to be parsed at which the pty is paused. */
const BACKLOG_LIMIT = 1_000_000;
/** The window's foreground, background and cursor. Programs ask in order to choose a light or dark theme. */
const COLOURS = { 10: 'dcdc/dede/e3e3', 11: '0c0c/0d0d/0f0f', 12: 'dcdc/dede/e3e3' };
/** The cursor's visibility and the mouse's encoding, which the serialiser leaves out. */
const UNSERIALISED_MODES = [25, 1006];
/** A soft reset, then mouse, focus, paste and synchronised-output modes off. */
const RESET_MODES = '\x1b[!p\x1b[?1000;1002;1003;1004;1006;2004;2026l\x1b[?25h';

/** What a terminal shows now. It alone answers a program's queries, so each gets one answer, watched or not. */
export class Screen {
  readonly #emulator: Emulator;
  readonly #modes = new Map<number, string>();
  #backlog = 0;
  readonly #gate: FloodGate;
  #title = '';
  /** The line on which the present process began. */
  #firstLine: IMarker | undefined;

  /** `log` is what the terminal showed before; queries in it are long past and get no answer. */
  constructor(size: Size, log: string, reply: (data: string) => void, onParsed: () => void) {
    this.#emulator = createEmulator(size, SPARE_LINES);
    const { xterm } = this.#emulator;
    this.#gate = new FloodGate(
      () => ({ rows: xterm.rows, scrollback: SPARE_LINES }),
      (data) => {
        this.#backlog += data.length;
        xterm.write(data, () => {
          this.#backlog -= data.length;
          onParsed();
        });
      },
    );
    for (const final of ['h', 'l']) {
      xterm.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of UNSERIALISED_MODES) if (modes.includes(mode)) this.#modes.set(mode, final);
        return false;
      });
    }
    // Once the screen is wiped, all on it is the present process's.
    xterm.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
      const { baseY, cursorY } = xterm.buffer.active;
      if (part === 2 || baseY + cursorY < (this.#firstLine?.line ?? 0)) this.#firstLine?.dispose();
      return false;
    });
    xterm.onTitleChange((title) => (this.#title = title));
    replay(this.#emulator, log, size);
    xterm.write('', () => {
      xterm.onData(reply);
      for (const [code, colour] of Object.entries(COLOURS)) {
        xterm.parser.registerOscHandler(Number(code), (data) => {
          if (data === '?') reply(`\x1b]${code};rgb:${colour}\x1b\\`);
          return true;
        });
      }
    });
  }

  get isBehind(): boolean {
    return this.#backlog > BACKLOG_LIMIT;
  }

  write(data: string): void {
    this.#gate.write(data);
  }

  /** The emulator, with all that was written now in its queue. */
  #caughtUp(): Emulator {
    this.#gate.flush();
    return this.#emulator;
  }

  resize({ cols, rows }: Size): void {
    const { xterm } = this.#caughtUp();
    xterm.write('', () => xterm.resize(cols, rows));
  }

  /** An earlier process's title or dialog must not be taken for this one's. */
  beginProcess(): void {
    const { xterm } = this.#caughtUp();
    xterm.write('', () => {
      this.#title = '';
      this.#firstLine?.dispose();
      this.#firstLine = xterm.registerMarker();
    });
  }

  look(): Promise<Pick<Glance, 'title' | 'text'>> {
    const { xterm, whenParsed } = this.#caughtUp();
    return whenParsed(() => {
      const { active } = xterm.buffer;
      // A program that moves above its first line has taken over the screen.
      const began = this.#firstLine?.line ?? 0;
      const first = active.type === 'normal' && began <= active.baseY + active.cursorY ? began : 0;
      const rows: string[] = [];
      for (let row = Math.max(first, active.baseY); row < active.length; row++) {
        rows.push(active.getLine(row)!.translateToString(true).trimEnd());
      }
      return { title: this.#title, text: rows.join('\n').trimEnd() };
    });
  }

  snapshot(): Promise<string> {
    return this.#caughtUp().whenParsed(() => {
      const modes = [...this.#modes].map(([mode, final]) => `\x1b[?${mode}${final}`);
      return this.#emulator.serialize({ scrollback: 0 }) + modes.join('');
    });
  }

  /** What undoes the modes that a program left on, and moves to a fresh line below all that it drew. */
  tidyingSequence(): Promise<string> {
    const { xterm, whenParsed } = this.#caughtUp();
    return whenParsed(() => {
      const { normal, active } = xterm.buffer;
      let used = xterm.rows;
      while (
        used > 0 &&
        !normal
          .getLine(normal.baseY + used - 1)
          ?.translateToString(true)
          .trim()
      )
        used--;
      const leave = active.type === 'alternate' ? '\x1b[?1049l' : '';
      return leave + RESET_MODES + (used > 0 ? `\x1b[${used};1H\r\n` : '\x1b[H');
    });
  }

  dispose(): void {
    this.#emulator.xterm.dispose();
  }
}
