import { z } from 'zod';
import { call, page, view } from './define.ts';
import {
  AUTHOR_KINDS,
  CLAIMS,
  FACETS,
  KINDS,
  MAX_FILTER_TEXT,
  SIGNALS,
  type ItemFilter,
  type Signal,
} from './facets.ts';
import type { ItemRow, ItemState } from './items.ts';
import { OPEN_BANDS, OUTSIDE_REASONS, PILES, type OpenBand, type OutsideReason } from './stages.ts';

/** What a repository's card counts. Its id is the repository's. */
export interface ProjectCounts {
  id: number;
  issues: number;
  pulls: number;
  bands: Record<OpenBand, number>;
  signals: Record<Signal, number>;
}

export interface EpicGroup {
  /** Its open children, and how many of them pass the filter. */
  children: number;
  matching: number;
  expanded: boolean;
  /** They wait for each other, so they are in the epic's own order. */
  cycle: boolean;
}

export interface ItemLine {
  id: string;
  item: ItemRow;
  /** False for an epic or child that is only there for context. */
  matches: boolean;
  nested: boolean;
  epic: EpicGroup | null;
  /** The epics that it belongs to but is not shown under. */
  partOf: string[];
}

export interface RepoLine {
  id: string;
  repo: string;
  matching: number;
}

export type ListLine = RepoLine | ItemLine;

export interface ListTotals {
  lines: number;
  matching: number;
  open: number;
}

export interface SavedFilter {
  id: number;
  name: string;
  pinned: boolean;
  filter: ItemFilter;
  /** Counted only while it is pinned. */
  count: number | null;
}

export interface Tie {
  ref: string;
  /** Null for an item that Skep has not stored. */
  title: string | null;
  state: ItemState | null;
}

export interface ItemTies {
  waitsFor: Tie[];
  /** In dependency order, unless `cycle` is set. */
  children: Tie[];
  cycle: boolean;
  partOf: Tie[];
}

const names = z.array(z.string().min(1).max(200)).max(100);
export const itemFilter = z.strictObject({
  text: z.string().max(MAX_FILTER_TEXT).optional().describe('Words, "phrases" and -terms'),
  repo: names.optional(),
  kind: z.array(z.enum(KINDS)).optional(),
  pile: z.array(z.enum(PILES)).optional(),
  band: z.array(z.enum(OPEN_BANDS)).optional(),
  outside: z.array(z.enum(Object.keys(OUTSIDE_REASONS) as OutsideReason[])).optional(),
  claim: z.array(z.enum(CLAIMS)).optional(),
  signal: z.array(z.enum(SIGNALS)).optional(),
  author: z.array(z.enum(AUTHOR_KINDS)).optional(),
  label: names.optional(),
  allLabels: z.boolean().optional(),
}) satisfies z.ZodType<ItemFilter>;
const filter = itemFilter;
const name = z.string().trim().min(1, 'Give the filter a name').max(60, 'A name holds at most 60 characters');

export const projectCalls = {
  'filters.save': call<{ id: number }>()('Save a filter of items', {
    name,
    filter,
    pinned: z.boolean().default(false),
  }),
  'filters.update': call()('Rename, pin or change a saved filter', {
    id: z.int(),
    name: name.optional(),
    filter: filter.optional(),
    pinned: z.boolean().optional(),
  }),
  'filters.delete': call()('Delete a saved filter', { id: z.int() }),
};

export const projectViews = {
  /** Open items by repository id: all that Home needs, and quicker than `projects`. */
  'open-items': view<{ id: number; count: number }, null>()({}),
  projects: view<ProjectCounts, null>()({}),
  /** Open items by repository. `folds` says, by item id, which epics the owner has opened or shut. */
  filtered: view<ListLine, ListTotals>()({
    filter,
    folds: z.record(z.string(), z.boolean()).default({}),
    ...page,
  }),
  /** How many items each value of one facet has, among those that pass the rest of the filter. */
  facet: view<{ id: string; count: number }, null>()({ filter, facet: z.enum(FACETS) }),
  filters: view<SavedFilter, null>()({}),
  ties: view<never, ItemTies>()({ item: z.string() }),
  /** The labels that a repository defines. */
  labels: view<never, string[]>()({ repo: z.string() }),
};
