/* eslint-disable no-control-regex */
import type { IBuffer } from '@xterm/headless';
import { clampSize, createEmulator, type Size } from '../terminal/supervisor/emulator.ts';
import { sizesIn } from '../terminal/supervisor/replay.ts';

/** Colours, titles, links, modes and sizes: all that changes no character. */
const DECORATION = /\x1b(?:\[[0-?]*[ -/]*[mtpqcn]|\[\?(?!1049)[\d;]*[hl]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g;
/** Skep's own move below the output of a process that has ended. */
const TIDYING = /(?:\r\n)?\x1b\[!p\x1b\[\?[\d;]+l\x1b\[\?25h\x1b\[(?:\d+;1H\r\n|H)/g;
const MOVES_CURSOR = /[\x1b\x08]|\r[^\r\n]/;
const ENTER_FULL_SCREEN = '\x1b[?1049h';
const LEAVE_FULL_SCREEN = '\x1b[?1049l';
const NEW_SCREEN = '\x1b[2J\x1b[H';
const CLEAR_SCROLLBACK = '\x1b[3J';
/** Ends with a whole frame where it can, or else before an escape sequence or a line's end. */
const PIECE = /[^]{1,4096}(?:[^]{0,8192}?\x1b\[\?2026l|[^\x1b\n]{0,2048})/gu;
/** More lines than a piece can hold. */
const SCROLLBACK = 13_000;

export function endsInFullScreen(output: string): boolean {
  return output.lastIndexOf(ENTER_FULL_SCREEN) > output.lastIndexOf(LEAVE_FULL_SCREEN);
}

function rowsOf(buffer: IBuffer, count: number): string {
  let text = '';
  for (let row = 0; row < count; row++) {
    const line = buffer.getLine(row)!;
    text += (line.isWrapped ? '' : '\n') + line.translateToString(true);
  }
  return text;
}

/** Plays the output, keeping what scrolls away or is cleared, and each new line that a full-screen program shows. */
async function play(output: string, size: Size, isFullScreen: boolean): Promise<string> {
  const { xterm, whenParsed } = createEmulator(clampSize(size.cols, size.rows), SCROLLBACK);
  xterm.options.scrollOnEraseInDisplay = true;
  const { buffer } = xterm;
  let text = '';
  let shown = new Set<string>();

  function collect(): void {
    if (buffer.active.type === 'normal') return void (text += rowsOf(buffer.normal, buffer.normal.baseY));
    const lines = rowsOf(buffer.alternate, xterm.rows).split('\n');
    for (const line of lines) if (line.trim() && !shown.has(line)) text += `\n${line}`;
    shown = new Set(lines);
  }

  if (isFullScreen) xterm.write(ENTER_FULL_SCREEN);
  const kept = output
    .replaceAll(CLEAR_SCROLLBACK, '')
    .replaceAll('\x1bc', NEW_SCREEN)
    .replace(TIDYING, NEW_SCREEN)
    .replaceAll(ENTER_FULL_SCREEN, NEW_SCREEN + ENTER_FULL_SCREEN);
  for (const stretch of kept.split(/(?=\x1b\[(?:8;\d+;\d+t|\?1049[hl]|2J))/)) {
    const resized = sizesIn(stretch)[0]?.size;
    if (resized) xterm.write('', () => xterm.resize(resized.cols, resized.rows));
    for (const [piece] of stretch.matchAll(PIECE)) {
      xterm.write(piece, collect);
      xterm.write(CLEAR_SCROLLBACK);
    }
  }
  await whenParsed(() => {});
  text += rowsOf(buffer.normal, buffer.normal.length);
  xterm.dispose();
  return text
    .replace(/^\n+/, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
}

/** Output as a person saw it: no colours, and no line broken by the terminal's width. */
export async function plainText(output: string, size: Size, isFullScreen: boolean): Promise<string> {
  const stripped = output.replace(TIDYING, '\r\n').replace(DECORATION, '');
  // Most large logs are plain lines, which need no emulator and are read many times faster without one.
  const text =
    isFullScreen || MOVES_CURSOR.test(stripped)
      ? await play(output, size, isFullScreen)
      : stripped.replace(/[\x00-\x08\x0b-\x1f\x7f]/g, '');
  return text.trimEnd();
}
