import { prefersStillness } from './motion.ts';

const FLIGHT = { duration: 1100, easing: 'cubic-bezier(0.4, 0, 0.2, 1)' };

interface Point {
  x: number;
  y: number;
}

let lastToLeave: { pull: string; at: Point } | null = null;

export function centreOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** Where a pull request's marker is on screen, or was as its row left. */
export function placeOfPull(pull: string): Point | null {
  const row = document.querySelector(`[data-pull="${CSS.escape(pull)}"]`)?.parentElement;
  if (!row) return lastToLeave?.pull === pull ? lastToLeave.at : null;
  const marker = row.querySelector('.marker');
  return centreOf(marker?.checkVisibility() ? marker : row);
}

/** Its row may be gone before the counter hears why. */
export function noteLeaving(pull: string): void {
  const at = placeOfPull(pull);
  if (at) lastToLeave = { pull, at };
}

/** Flies a badge to the counter, from a point or else from below it. Settles when it has landed. */
export async function fly(badge: HTMLElement, from: Point | null, counter: Element): Promise<void> {
  if (document.hidden || prefersStillness()) return;
  const end = centreOf(counter);
  const start = from ?? { x: end.x, y: end.y + 160 };
  const at = (x: number, y: number): string => `calc(${x}px - 50%) calc(${y}px - 50%)`;
  const bend = at(start.x * 0.7 + end.x * 0.3, start.y * 0.4 + end.y * 0.6);
  const path = [
    { translate: at(start.x, start.y), scale: 0.8, opacity: 0 },
    { translate: at(start.x, start.y - 8), scale: 1.15, opacity: 1, offset: 0.15 },
    { translate: bend, scale: 1, opacity: 1, offset: 0.6 },
    { translate: at(end.x, end.y), scale: 0.4, opacity: 0.2 },
  ];
  // In the top layer, so that it passes over a dialog too.
  badge.showPopover();
  const flight = badge.animate(path, FLIGHT);
  await Promise.allSettled([flight.finished]);
  if (badge.isConnected && badge.getAnimations().length === 0) badge.hidePopover();
  counter.animate({ scale: [1, 1.25, 1] }, 350);
}
