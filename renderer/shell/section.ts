import { inject, type Component, type InjectionKey } from 'vue';
import type { Command } from '../ui/command.ts';
import type { Menu } from '../ui/overlays/menu.ts';

export const GROUPS = ['Now', 'Work', 'Insight', 'System'] as const;

/** A shortcut into a section, below the sidebar's groups. */
export interface PinnedEntry {
  label: string;
  count: number;
  current: boolean;
  open: () => void;
  menu: () => Menu;
}

export interface Section {
  id: string;
  label: string;
  group: (typeof GROUPS)[number];
  icon: Component;
  /** The one sentence behind its `?`. */
  about: string;
  manual: () => Promise<{ default: string }>;
  page: Component;
  /** Its summary on Home. */
  card?: Component;
  /** The number beside it in the sidebar. */
  count?: () => { value: number; meaning: string; needsYou?: boolean };
  pinned?: () => PinnedEntry[];
  /** What it adds to the palette. */
  commands?: () => Command[];
}

/** The list is handed down, not imported, because it imports the sections that use it. */
export const SECTIONS_KEY: InjectionKey<Section[]> = Symbol('sections');

export function useSections(): Section[] {
  return inject(SECTIONS_KEY)!;
}
