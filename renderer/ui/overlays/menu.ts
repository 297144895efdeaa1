import type { Command } from '../command.ts';
import { useOverlays } from './store.ts';

export interface Menu {
  label: string;
  commands: Command[];
}

type MenuListeners = { contextmenu: (event: MouseEvent) => void; keydown: (event: KeyboardEvent) => void };

export function openMenu(event: Event, menu: Menu): void {
  event.preventDefault();
  event.stopPropagation();
  if (menu.commands.length === 0) return;
  const point =
    event instanceof MouseEvent && event.button === 2 ? { x: event.clientX, y: event.clientY } : undefined;
  useOverlays().menu = { ...menu, anchor: event.currentTarget as HTMLElement, point };
}

/** For `v-on`: opens the menu on a right-click, the Menu key or Shift-F10. */
export function menuListeners(menu: () => Menu): MenuListeners {
  return {
    contextmenu: (event) => openMenu(event, menu()),
    keydown: (event) => {
      if (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)) openMenu(event, menu());
    },
  };
}
