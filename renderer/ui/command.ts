import type { Component } from 'vue';

export type Tone = 'neutral' | 'attention' | 'active' | 'good' | 'bad';

/** Something the owner can do, from a button, a menu or the palette. */
export interface Command {
  label: string;
  icon?: Component;
  /** Why it cannot be used now. */
  disabled?: string | null;
  danger?: boolean;
  shortcut?: string;
  run: () => unknown;
}

/** How a state looks. It always has an icon and a word, so that colour is never the only sign. */
export interface Look {
  label: string;
  icon: Component;
  tone: Tone;
}
