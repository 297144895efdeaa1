import { minBy } from 'es-toolkit';
import type { Diff } from '#contract/diff.ts';
import { linesOf, type CodeLine } from '../../../ui/diff/lines.ts';

const MAX_CODE_LENGTH = 2000;

export interface LinePlace {
  path: string;
  line: number;
  side: 'old' | 'new';
  code: string;
}

export interface LineComment extends LinePlace {
  comment: string;
}

export function placeOf({ path, before, after, text }: CodeLine): LinePlace {
  const code = text.slice(0, MAX_CODE_LENGTH);
  return after === null
    ? { path, line: before!, side: 'old', code }
    : { path, line: after, side: 'new', code };
}

export function isAt(one: LinePlace, other: LinePlace): boolean {
  return one.line === other.line && hasSameCode(one, other);
}

function hasSameCode(one: LinePlace, other: LinePlace): boolean {
  return one.path === other.path && one.side === other.side && one.code === other.code;
}

/** Moves each comment to the nearest line with its code. One whose code has gone keeps what it quotes. */
export function followLines(comments: LineComment[], diff: Diff): LineComment[] {
  const places = diff.files
    .filter(({ path }) => comments.some((comment) => comment.path === path))
    .flatMap(linesOf)
    .flatMap((line) => ('after' in line ? placeOf(line) : []));
  const free = new Set(places);
  return comments.map((comment) => {
    const alike = [...free].filter((place) => hasSameCode(place, comment));
    const nearest = minBy(alike, ({ line }) => Math.abs(line - comment.line));
    if (nearest) free.delete(nearest);
    return { ...comment, ...nearest };
  });
}
