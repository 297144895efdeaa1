import { SerializeAddon, type ISerializeOptions } from '@xterm/addon-serialize';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import headless, { type Terminal } from '@xterm/headless';

export interface Size {
  cols: number;
  rows: number;
}

export interface Emulator {
  xterm: Terminal;
  serialize(options: ISerializeOptions): string;
  /** Runs `read` exactly when all that was written so far has been parsed, and nothing written later. */
  whenParsed<Value>(read: () => Value): Promise<Value>;
}

export function clampSize(cols: number, rows: number): Size {
  const clamp = (value: number, most: number): number => Math.min(most, Math.max(2, Math.floor(value) || 2));
  return { cols: clamp(cols, 1_000), rows: clamp(rows, 500) };
}

export function createEmulator(size: Size, scrollback: number): Emulator {
  const xterm = new headless.Terminal({ ...size, scrollback, allowProposedApi: true, logLevel: 'off' });
  const serializer = new SerializeAddon();
  xterm.loadAddon(serializer);
  // The window must agree on every character's width, or a replay would be drawn askew.
  xterm.loadAddon(new Unicode11Addon());
  xterm.unicode.activeVersion = '11';
  return {
    xterm,
    serialize: (options) => serializer.serialize(options),
    whenParsed: (read) => new Promise((resolve) => xterm.write('', () => resolve(read()))),
  };
}
