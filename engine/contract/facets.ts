// Apart from the schemas, so that the window can name facets at launch without loading zod.
import type { AuthorKind, ItemKind } from './items.ts';
import type { OpenBand, OutsideReason, Pile } from './stages.ts';

export const QUIET_DAYS = 14;
export const MAX_FILTER_TEXT = 200;

export const KINDS = ['issue', 'pr'] as const;
export const AUTHOR_KINDS = ['person', 'bot', 'skep'] as const;
export const CLAIMS = ['claimed', 'unclaimed', 'covered'] as const;
export const SIGNALS = ['held', 'failing', 'conflict', 'covered', 'quiet'] as const;
export type Claim = (typeof CLAIMS)[number];
export type Signal = (typeof SIGNALS)[number];

export const FACETS = [
  'repo',
  'kind',
  'pile',
  'band',
  'outside',
  'claim',
  'signal',
  'author',
  'label',
] as const;
export type Facet = (typeof FACETS)[number];

/** An item must pass every facet that lists values, by having any one of them. */
export interface ItemFilter {
  /** Words, "phrases" and -terms, over title, number and labels. */
  text?: string;
  repo?: string[];
  kind?: ItemKind[];
  pile?: Pile[];
  band?: OpenBand[];
  outside?: OutsideReason[];
  claim?: Claim[];
  signal?: Signal[];
  author?: AuthorKind[];
  label?: string[];
  /** An item needs all of `label`, not just one. */
  allLabels?: boolean;
}
