import { join } from 'node:path';
import { app, Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { isEqual } from 'es-toolkit';
import { applyViewMessage, type ViewData } from '../engine/contract/live.ts';
import type { Engine } from '../engine/host.ts';
import { createBadge } from './badge.ts';
import type { AppMenu } from './menu.ts';
import type { Notifier } from './notifications.ts';
import { trayModel, type TrayFacts, type TrayModel } from './tray-model.ts';
import type { Windows } from './windows.ts';

const ROWS_SHOWN = 6;
const IS_MAC = process.platform === 'darwin';

export interface TrayParts {
  engine: Engine;
  windows: Windows;
  notifier: Notifier;
  menu: AppMenu;
  resources: string;
  setPaused: (paused: boolean) => void;
  quit: () => void;
}

function menuFor({ state, groups, paused }: TrayModel, { windows, setPaused, quit }: TrayParts): Menu {
  const separator = { type: 'separator' } as const;
  const places = groups.flatMap(({ heading, links }): MenuItemConstructorOptions[] => [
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
    ...places,
    separator,
    { label: 'Open Skep', click: () => windows.showMain() },
    { label: paused ? 'Resume' : 'Pause all', click: () => setPaused(!paused) },
    separator,
    { label: 'Quit Skep', click: quit },
  ]);
}

/** Where the system refuses notifications, Skep asks for attention in the ways that are left. */
function standIn({ windows, notifier }: TrayParts): void {
  notifier.changes.on('missed', () => {
    if (windows.main?.isFocused()) return;
    if (IS_MAC) app.dock?.bounce();
    else windows.main?.flashFrame(true);
  });
  app.on('browser-window-focus', (_event, window) => {
    if (!IS_MAC) window.flashFrame(false);
    notifier.forgetMissed();
  });
}

/**
 * Shows the icon and the badge until the app quits. The menu is rebuilt only when its words change, since that closes
 * an open one.
 */
export function showTray(parts: TrayParts): void {
  const { engine, windows, notifier, resources } = parts;
  const iconFor = (hasDot: boolean = false): string =>
    join(resources, 'tray', IS_MAC ? 'menuBarTemplate.png' : hasDot ? 'needs-you.png' : 'plain.png');
  const tray = new Tray(iconFor());
  const setBadge = createBadge(resources);
  // On macOS a click opens the menu.
  if (!IS_MAC) tray.on('click', () => windows.showMain());

  const views: Partial<Record<'summary' | 'inbox' | 'working', ViewData>> = {};
  let shown: TrayModel | undefined;
  let drawing: NodeJS.Immediate | undefined;

  function draw(): void {
    const model = trayModel({ ...views, summary: views.summary!.meta, missed: notifier.missed } as TrayFacts);
    if (isEqual(model, shown)) return;
    if (iconFor(model.hasDot) !== iconFor(shown?.hasDot)) tray.setImage(iconFor(model.hasDot));
    if (IS_MAC) tray.setTitle(model.needsYou > 0 ? String(model.needsYou) : model.hasDot ? '•' : '');
    if (model.needsYou !== (shown?.needsYou ?? 0)) setBadge(model.needsYou);
    tray.setToolTip(`Skep: ${model.state}`);
    tray.setContextMenu(menuFor(model, parts));
    parts.menu.update({ paused: model.paused });
    shown = model;
  }

  /** One commit changes several of the views. */
  function drawSoon(): void {
    clearImmediate(drawing);
    drawing = setImmediate(draw);
  }

  const follow = (key: keyof typeof views, name: string, params: object): (() => void) =>
    engine.subscribe(name, params, (message) => {
      views[key] = applyViewMessage(views[key] ?? null, message);
      drawSoon();
    });
  const endings = [
    follow('summary', 'summary', {}),
    follow('inbox', 'inbox', { limit: ROWS_SHOWN }),
    follow('working', 'runs', { filter: 'working', limit: ROWS_SHOWN }),
  ];
  notifier.changes.on('change', drawSoon);
  standIn(parts);

  app.once('will-quit', () => {
    for (const end of endings) end();
    notifier.changes.off('change', drawSoon);
    clearImmediate(drawing);
    setBadge(0);
    tray.destroy();
  });
}
