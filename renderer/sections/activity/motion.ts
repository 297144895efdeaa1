export const MOVEMENTS = {
  wash: 'Colour wash',
  slide: 'Slide',
  ripple: 'Ripple',
  crossfade: 'Crossfade',
  comet: 'Comet',
  bump: 'Bump',
  none: 'None',
} as const;
export type Movement = keyof typeof MOVEMENTS;

const MOST_AT_ONCE = 12;
const TIMING = { duration: 700, easing: 'cubic-bezier(0.3, 0, 0.2, 1)' };
let moving = 0;

export function prefersStillness(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}

/** Whether one more thing may move now. Of the rows that change together, only the first few do. */
export function mayMove(): boolean {
  if (document.hidden || prefersStillness() || moving >= MOST_AT_ONCE) return false;
  if (moving++ === 0) requestAnimationFrame(() => (moving = 0));
  return true;
}

interface Move {
  marker: Element;
  /** Lies over the way that the marker has come, and is unseen at rest. */
  trail: HTMLElement;
  /** The segments along that way, from the first. */
  way: Element[];
  /** From the new place back to the old, in pixels. */
  back: number;
}

const APPEAR = [{ opacity: 0 }, { opacity: 1 }];

function sweep({ marker, trail, back }: Move, height: number, tail: boolean): void {
  const [from, direction] = back < 0 ? ['left', 'right'] : ['right', 'left'];
  const look = {
    height: `${height}px`,
    background: `linear-gradient(to ${direction}, transparent, var(--blue))`,
    transformOrigin: from,
  };
  const most = tail ? 1 : 0.35;
  trail.animate(
    [
      { ...look, scale: '0 1', opacity: most },
      { ...look, scale: '1 1', opacity: most, offset: 0.7 },
      { ...look, scale: '1 1', opacity: 0 },
    ],
    TIMING,
  );
  marker.animate([{ opacity: 0 }, { opacity: 0, offset: 0.4 }, { opacity: 1 }], TIMING);
}

const EFFECTS: Record<Exclude<Movement, 'none'>, (move: Move) => unknown> = {
  wash: (move) => sweep(move, 22, false),
  comet: (move) => sweep(move, 4, true),
  slide: ({ marker, back }) => marker.animate({ transform: [`translateX(${back}px)`, 'none'] }, TIMING),
  crossfade: ({ marker, back }) =>
    marker.animate({ opacity: [0, 1], transform: [`translateX(${Math.sign(back) * 12}px)`, 'none'] }, TIMING),
  bump: ({ marker }) => marker.animate({ transform: ['none', 'scale(1.22)', 'none'] }, TIMING),
  ripple({ marker, way }) {
    const lit = { background: 'var(--blue)', scale: '1 2', offset: 0.5 };
    const step = TIMING.duration / (way.length + 1);
    way.forEach((segment, index) => segment.animate([lit], { duration: 2 * step, delay: index * step }));
    marker.animate(APPEAR, TIMING);
  },
};

/** Shows a strip's marker coming from one column to another. It is already drawn in the second. */
export function playMove(strip: HTMLElement, from: number, to: number, movement: Movement): void {
  if (!Object.hasOwn(EFFECTS, movement) || !mayMove()) return;
  const segments = [...strip.querySelectorAll('.segment')];
  const way = segments.slice(Math.min(from, to), Math.max(from, to) + 1);
  const trail = strip.querySelector<HTMLElement>('.trail')!;
  trail.style.left = `${((Math.min(from, to) + 0.5) * 100) / segments.length}%`;
  trail.style.width = `${((way.length - 1) * 100) / segments.length}%`;
  EFFECTS[movement as keyof typeof EFFECTS]({
    marker: strip.querySelector('.marker')!,
    trail,
    way: from < to ? way : way.reverse(),
    back: ((from - to) * strip.offsetWidth) / segments.length,
  });
}

export function playArrival(row: Element, movement: Movement): void {
  if (movement !== 'none' && mayMove()) row.animate(APPEAR, TIMING);
}
