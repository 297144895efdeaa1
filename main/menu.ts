import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import { isEqual } from 'es-toolkit';
import type { DesktopInput, WindowCommand, WindowRequest } from '../engine/contract/bridge.ts';

type Item = MenuItemConstructorOptions;

const IS_MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };
/** Off macOS, Ctrl with a letter or digit belongs to the terminal, and so does Alt: hence Shift, and no mnemonics. */
const MODIFIER = IS_MAC ? 'Command' : 'Control+Shift';
const NUMBERED_SECTIONS = 9;

export interface MenuParts {
  ask: (request: WindowRequest) => void;
  setPaused: (paused: boolean) => void;
  showLogs: () => void;
  quit: () => void;
}

interface MenuState {
  /** The window has the list, so there are none until it has opened once. */
  sections: DesktopInput<'listSections'>['sections'];
  paused: boolean;
}

function goMenu({ sections }: MenuState, { ask }: MenuParts): Item[] {
  const groups = [...Map.groupBy(sections, ({ group }) => group).values()];
  const inOrder = groups.flat();
  return groups.flatMap((group) => [
    SEPARATOR,
    ...group.map((section): Item => {
      const place = inOrder.indexOf(section) + 1;
      return {
        label: section.label,
        ...(place <= NUMBERED_SECTIONS && { accelerator: `${MODIFIER}+${place}` }),
        click: () => ask({ section: section.id }),
      };
    }),
  ]);
}

function template(state: MenuState, parts: MenuParts): Item[] {
  const command = (label: string, command: WindowCommand['command'], key?: string): Item => ({
    label,
    ...(key && { accelerator: `${MODIFIER}+${key}` }),
    click: () => parts.ask({ command }),
  });
  const file: Item[] = [
    command('New run…', 'new-run', 'N'),
    command('New issue…', 'new-issue'),
    command('Add repository…', 'add-repository'),
    SEPARATOR,
    { label: state.paused ? 'Resume' : 'Pause all', click: () => parts.setPaused(!state.paused) },
    command('Notifications and sound…', 'notifications'),
    SEPARATOR,
    { role: 'close', accelerator: `${MODIFIER}+W` },
    ...(IS_MAC ? [] : [{ label: 'Quit Skep', accelerator: `${MODIFIER}+Q`, click: parts.quit }]),
  ];
  const view: Item[] = [
    { role: 'reload', accelerator: 'CommandOrControl+Shift+R' },
    { role: 'toggleDevTools' },
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    SEPARATOR,
    { role: 'togglefullscreen' },
  ];
  const help: Item[] = [
    command('Manual for this section', 'manual'),
    { label: 'Show logs', click: parts.showLogs },
    ...(IS_MAC ? [] : [SEPARATOR, { label: 'About Skep', click: () => app.showAboutPanel() }]),
  ];
  const onMac = (item: Item): Item[] => (IS_MAC ? [item] : []);
  return [
    ...onMac({ role: 'appMenu' }),
    { label: 'File', submenu: file },
    ...onMac({ role: 'editMenu' }),
    { label: 'View', submenu: view },
    { label: 'Go', submenu: [command('Search and commands…', 'search'), ...goMenu(state, parts)] },
    ...onMac({ role: 'windowMenu' }),
    { role: 'help', submenu: help },
  ];
}

/** Rebuilt only when its words change, since that closes it if it is open. */
export class AppMenu {
  readonly #parts: MenuParts;
  #state: MenuState = { sections: [], paused: false };

  constructor(parts: MenuParts) {
    this.#parts = parts;
    app.setAboutPanelOptions({ applicationName: 'Skep', applicationVersion: app.getVersion() });
    this.#install();
  }

  update(change: Partial<MenuState>): void {
    const state = { ...this.#state, ...change };
    if (isEqual(state, this.#state)) return;
    this.#state = state;
    this.#install();
  }

  #install(): void {
    Menu.setApplicationMenu(Menu.buildFromTemplate(template(this.#state, this.#parts)));
  }
}
