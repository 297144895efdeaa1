// Apart from the schemas, so that the window can name these without loading zod.
import type { ItemFilter } from './facets.ts';

/** `attention` is what needs the owner, has stalled, fails its checks or has a conflict. */
export const MARKS = ['attention', 'stalled', 'set-back', 'stuck'] as const;
export type Mark = (typeof MARKS)[number];

export const AGES = ['hour', 'day', 'week'] as const;
export type Age = (typeof AGES)[number];

export const ACTIVITY_FACETS = ['repo', 'kind', 'author', 'label', 'band', 'mark', 'age'] as const;
export type ActivityFacet = (typeof ACTIVITY_FACETS)[number];

export const SORTS = ['needs-you', 'furthest', 'waiting', 'newest', 'number'] as const;
export type Sort = (typeof SORTS)[number];

export const MOST_SELECTED = 200;

/** A row must pass every facet that lists values. Any item on the row can answer for its text, kind, author and labels. */
export interface ActivityFilter extends Pick<
  ItemFilter,
  'text' | 'repo' | 'kind' | 'author' | 'label' | 'band'
> {
  mark?: Mark[];
  /** At its stage for longer than this. */
  age?: Age[];
}
