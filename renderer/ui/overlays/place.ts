export interface Place {
  getBoundingClientRect(): DOMRect;
}

/** Follows an element, and stays where it last was if a live update removes it. */
export function placeOf(anchor: HTMLElement): Place {
  let rect = anchor.getBoundingClientRect();
  return { getBoundingClientRect: () => (rect = anchor.isConnected ? anchor.getBoundingClientRect() : rect) };
}

/** A popup joins the landmark of its control, so that a screen reader finds it there. */
export function landmarkOf(anchor: HTMLElement): HTMLElement {
  return (
    anchor.closest<HTMLElement>('main, nav, aside, header[data-landmark], footer[data-landmark]') ??
    document.body
  );
}
