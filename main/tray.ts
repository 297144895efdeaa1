import { join } from 'node:path';
import { app, dialog, Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { isEqual } from 'es-toolkit';
import type { Summary } from '../engine/contract/app.ts';
import { messageOf } from '../engine/contract/errors.ts';
import { applyViewMessage, type ViewData } from '../engine/contract/live.ts';
import type { Engine } from '../engine/host.ts';
import { trayModel, type RunList, type TrayModel } from './tray-model.ts';
import type { Windows } from './windows.ts';

const RUNS_SHOWN = 6;
const IS_MAC = process.platform === 'darwin';

export interface TrayParts {
  engine: Engine;
  windows: Windows;
  resources: string;
  quit: () => void;
}

function menuFor({ state, groups, paused }: TrayModel, { engine, windows, quit }: TrayParts): Menu {
  const separator = { type: 'separator' } as const;
  const togglePause = (): void =>
    void engine
      .call('app.pause', { paused: !paused })
      .catch((error: unknown) => dialog.showErrorBox('Skep could not pause or resume', messageOf(error)));
  const runs = groups.flatMap(({ heading, links }): MenuItemConstructorOptions[] => [
    separator,
    { label: heading, enabled: false },
    // A single & would mark a shortcut's letter, and vanish.
    ...links.map(({ label, destination }) => ({
      label: label.replaceAll('&', '&&'),
      click: () => windows.navigate(destination),
    })),
  ]);
  return Menu.buildFromTemplate([
    { label: state, enabled: false },
    ...runs,
    separator,
    { label: 'Open Skep', click: () => windows.showMain() },
    { label: paused ? 'Resume' : 'Pause all', click: togglePause },
    separator,
    { label: 'Quit Skep', click: quit },
  ]);
}

/** Shows the icon until the app quits. Its menu is rebuilt only when its words change, since that closes an open one. */
export function showTray(parts: TrayParts): void {
  const { engine, windows, resources } = parts;
  const iconFor = (needsYou: number): string =>
    join(resources, 'tray', IS_MAC ? 'menuBarTemplate.png' : needsYou > 0 ? 'needs-you.png' : 'plain.png');
  const tray = new Tray(iconFor(0));
  // On macOS a click opens the menu.
  if (!IS_MAC) tray.on('click', () => windows.showMain());

  const views: Partial<Record<'summary' | 'needs-you' | 'working', ViewData>> = {};
  let shown: TrayModel | undefined;
  let drawing: NodeJS.Immediate | undefined;

  function draw(): void {
    const model = trayModel(
      views.summary!.meta as Summary,
      views['needs-you'] as RunList,
      views.working as RunList,
    );
    if (isEqual(model, shown)) return;
    if (iconFor(model.needsYou) !== iconFor(shown?.needsYou ?? 0)) tray.setImage(iconFor(model.needsYou));
    if (IS_MAC) tray.setTitle(model.needsYou > 0 ? String(model.needsYou) : '');
    tray.setToolTip(`Skep: ${model.state}`);
    tray.setContextMenu(menuFor(model, parts));
    shown = model;
  }

  const follow = (key: keyof typeof views, name: string, params: object): (() => void) =>
    engine.subscribe(name, params, (message) => {
      views[key] = applyViewMessage(views[key] ?? null, message);
      // One commit changes several of the views.
      clearImmediate(drawing);
      drawing = setImmediate(draw);
    });
  const endings = [
    follow('summary', 'summary', {}),
    follow('needs-you', 'runs', { filter: 'needs-you', limit: RUNS_SHOWN }),
    follow('working', 'runs', { filter: 'working', limit: RUNS_SHOWN }),
  ];

  app.once('will-quit', () => {
    for (const end of endings) end();
    clearImmediate(drawing);
    tray.destroy();
  });
}
