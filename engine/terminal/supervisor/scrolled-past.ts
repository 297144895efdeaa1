/* eslint-disable no-control-regex */

/** Anything but text, line ends, tabs and colours. */
const NOT_PLAIN = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x80-\x9f]|\x1b(?!\[[\d;:]*m)/;
const COLOUR = /\x1b\[[\d;:]*m/g;
const RESET = '\x1b[0m';

/**
 * Leaves out plain lines that `lines` later ones push off the screen, and keeps the colours that they set. The
 * screen ends up the same, and a flood is parsed in full only by whoever watches it.
 */
export function withoutScrolledPast(text: string, lines: number): string {
  const first = text.indexOf('\r\n');
  const last = text.lastIndexOf('\r\n');
  let cut = last;
  for (let kept = 0; kept < lines && cut > first; kept++) cut = text.lastIndexOf('\r\n', cut - 1);
  if (cut <= first || NOT_PLAIN.test(text.slice(first, last))) return text;
  const colours = text.slice(Math.max(first, text.lastIndexOf(RESET, cut)), cut).match(COLOUR) ?? [];
  return text.slice(0, first) + colours.join('') + text.slice(cut);
}
