import type { Actor } from './intents.ts';

/** Who put an item on hold. For `forge`, `at` is the item's last change when Skep first saw the label. */
export interface Hold {
  by: Actor | 'level' | 'forge';
  at: number;
}

/** What the owner was last asked about an item, and when that was first asked. */
export interface Asked {
  matter: string;
  at: number;
}
