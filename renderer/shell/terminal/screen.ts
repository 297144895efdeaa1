import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal, type ITheme } from '@xterm/xterm';
import { quietReplies } from './quiet-replies.ts';

const FONT_SIZE = 12.5;
const FONT = "'JetBrains Mono Variable', ui-monospace, monospace";

// Dark in both themes: a CLI picks its colours once, before any window is watching.
const THEME: ITheme = {
  background: '#0c0d0f',
  // Bright enough that dim text, drawn at half strength, can still be read.
  foreground: '#ecedf0',
  cursor: '#dcdee3',
  selectionBackground: '#2d4670',
  black: '#24272c',
  red: '#ff8a85',
  green: '#52cf8b',
  yellow: '#e3d47f',
  blue: '#78adff',
  magenta: '#c6a8ff',
  cyan: '#63cfdc',
  white: '#bfc2c9',
  brightBlack: '#868b96',
  brightRed: '#ffaaa6',
  brightGreen: '#83e3ae',
  brightYellow: '#f1e7a6',
  brightBlue: '#a2c7ff',
  brightMagenta: '#dac6ff',
  brightCyan: '#94e3ec',
  brightWhite: '#ffffff',
};

export interface Screen {
  terminal: Terminal;
  /** The size that fills its box. A box that is not shown has none. */
  room: () => { cols: number; rows: number } | null;
  /** Scales the screen down while another view has made it larger than its box. */
  shrinkToFit: () => void;
}

/** xterm measures its cells once, so the font must be there first. */
export async function loadFont(): Promise<void> {
  await document.fonts.load(`${FONT_SIZE}px ${FONT}`);
}

export function openScreen(element: HTMLElement, openLink: (url: string) => void): Screen {
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: FONT,
    fontSize: FONT_SIZE,
    lineHeight: 1.1,
    scrollback: 5000,
    theme: THEME,
    // A program chooses the text of these links, so the hover shows where one really leads.
    linkHandler: {
      activate: (event, url) => event.button === 0 && openLink(url),
      hover: (_, url) => (element.title = url),
      leave: () => element.removeAttribute('title'),
    },
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  terminal.loadAddon(new Unicode11Addon());
  terminal.loadAddon(new WebLinksAddon((event, url) => event.button === 0 && openLink(url)));
  terminal.unicode.activeVersion = '11';
  quietReplies(terminal);
  terminal.open(element);

  function room(): ReturnType<Screen['room']> {
    return element.clientWidth > 0 && element.clientHeight > 0 ? (fitter.proposeDimensions() ?? null) : null;
  }

  function shrinkToFit(): void {
    const { cols, rows } = room() ?? terminal;
    const scale = Math.min(1, cols / terminal.cols, rows / terminal.rows);
    const style = scale < 1 ? { scale, width: `${100 / scale}%` } : { scale: '', width: '' };
    Object.assign(terminal.element!.style, style, { transformOrigin: 'top left' });
  }

  terminal.onResize(shrinkToFit);
  return { terminal, room, shrinkToFit };
}
