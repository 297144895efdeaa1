import { clampSize, createEmulator, type Emulator, type Size } from './emulator.ts';

const HISTORY_LINES = 5_000;
const TAIL_LINES = 100;
// eslint-disable-next-line no-control-regex
const SIZE_MARK = /\x1b\[8;(\d+);(\d+)t/g;
/** Any escape sequence but a colour, a size mark or one of the log's notes. */
// eslint-disable-next-line no-control-regex
const MORE_THAN_LINES = /\x1b(?!\[[\d;:]*m|\[8;\d+;\d+t|\]7770;)/;

/** Notes a size in a log, as xterm's own resize sequence, so that a replay wraps lines as they were wrapped. */
export function sizeMark({ cols, rows }: Size): string {
  return `\x1b[8;${rows};${cols}t`;
}

export function sizesIn(log: string): { at: number; size: Size }[] {
  return [...log.matchAll(SIZE_MARK)].map((mark) => ({
    at: mark.index,
    size: clampSize(Number(mark[2]), Number(mark[1])),
  }));
}

/** Queues the end of a log, with its resizes, and leaves the emulator at `finalSize`. */
export function replay({ xterm }: Emulator, log: string, finalSize: Size): void {
  const marks = [...sizesIn(log), { at: log.length, size: finalSize }];
  xterm.resize(marks[0]!.size.cols, marks[0]!.size.rows);
  marks.forEach(({ at, size }, index) => {
    xterm.write(log.slice(marks[index - 1]?.at ?? 0, at), () => xterm.resize(size.cols, size.rows));
  });
}

/** What puts the lines above the screen into a view's scrollback, and leaves its screen empty. */
export async function renderHistory(log: string, size: Size): Promise<string> {
  // Plain lines scroll the same way in the view itself, which saves playing them twice.
  if (!MORE_THAN_LINES.test(log)) return `${log}\x1b[0m\x1b[H\x1b[J`;
  const emulator = createEmulator(size, HISTORY_LINES);
  replay(emulator, log, size);
  const history = await emulator.whenParsed(() => {
    const lines = emulator.xterm.buffer.normal.baseY;
    if (lines === 0) return '';
    const range = { start: 0, end: lines - 1 };
    const text = emulator.serialize({ range, excludeModes: true, excludeAltBuffer: true });
    return `${text}\x1b[0m${'\r\n'.repeat(size.rows)}\x1b[H`;
  });
  emulator.xterm.dispose();
  return history;
}

/** The last lines of some output as a person saw them: no colours, and no line broken by the terminal's width. */
export async function plainTail(output: string, size: Size): Promise<string> {
  const { xterm, whenParsed } = createEmulator(size, 10 * TAIL_LINES);
  xterm.write(output);
  const buffer = await whenParsed(() => xterm.buffer.active);
  let text = '';
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row)!;
    text += (line.isWrapped ? '' : '\n') + line.translateToString(true);
  }
  xterm.dispose();
  const lines = text.trimEnd().split('\n').slice(-TAIL_LINES);
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/^\n+/, '');
}
