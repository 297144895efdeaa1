import { defineStore } from 'pinia';
import { remembered } from '../ui/remembered.ts';

const AWAY_AFTER_MS = 30 * 60_000;
const NOTED_EVERY_MS = 60_000;

/** A window can keep the focus for a whole afternoon, so only input shows that the owner is there. */
export const useAway = defineStore('away', () => {
  const lastHere = remembered<number>('away.lastHere', 0);
  /** The start of the latest absence, until its report is dismissed. 0 for none. */
  const since = remembered<number>('away.since', 0);

  function note(): void {
    const gap = Date.now() - lastHere.value;
    if (Math.abs(gap) < NOTED_EVERY_MS) return;
    if (lastHere.value > 0 && gap >= AWAY_AFTER_MS) since.value = lastHere.value;
    lastHere.value = Date.now();
  }

  for (const event of ['pointermove', 'keydown', 'focus'])
    window.addEventListener(event, note, { passive: true, capture: true });
  note();

  return { since };
});
