import { inject, type Component, type InjectionKey } from 'vue';
import type { Command } from '../ui/command.ts';

export const GROUPS = ['Now', 'Work', 'Insight', 'System'] as const;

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
  /** What it adds to the palette. */
  commands?: () => Command[];
}

/** The list is handed down, not imported, because it imports the sections that use it. */
export const SECTIONS_KEY: InjectionKey<Section[]> = Symbol('sections');

export function useSections(): Section[] {
  return inject(SECTIONS_KEY)!;
}
