import { z } from 'zod';
import {
  ACTIVITY_FACETS,
  AGES,
  MARKS,
  MOST_SELECTED,
  SORTS,
  type ActivityFilter,
} from './activity-filter.ts';
import { page, view } from './define.ts';
import type { ItemRow } from './items.ts';
import { itemFilter } from './projects.ts';
import type { TrainCar } from './review.ts';
import type { HistoryEntry } from './shared.ts';
import type { Stage } from './stages.ts';
import type { Hold } from './trail.ts';

export interface TrainPlace extends Pick<TrainCar, 'estimateAt' | 'why'> {
  /** Counted from 1. */
  place: number;
  size: number;
  base: string;
}

export interface ActivityRow extends ItemRow {
  /** The open issues that a person's pull request says it closes. */
  closes: { ref: string; title: string }[];
  /** Who has taken it: a live run's role, a pull request's author or an issue's assignees. */
  claimant: { kind: 'agent' | 'person' | 'bot'; name: string } | null;
  stalled: boolean;
  setBackFrom: Stage | null;
  hold: Hold | null;
  train: TrainPlace | null;
  latest: HistoryEntry | null;
  /** The owner's last act on it. */
  acted: HistoryEntry | null;
  /** The owner has acted since it asked, and it asks the same still. */
  stuck: boolean;
}

/** Heads a repository's rows. */
export interface ActivityGroup {
  id: string;
  repo: string;
  size: number;
  attention: number;
  /** How many of its rows are in each column. */
  phases: number[];
  folded: boolean;
}

export type ActivityLine = ActivityRow | ActivityGroup;

export interface ActivityTotals {
  /** Lines, with groups' heads and without folded rows. */
  total: number;
  matching: number;
  /** Whatever the filter. */
  attention: number;
}

export interface RecentMerge {
  id: number;
  ref: string;
  title: string;
  at: number;
}

const filter = itemFilter
  .pick({ text: true, repo: true, kind: true, author: true, label: true, band: true })
  .extend({ mark: z.array(z.enum(MARKS)).optional(), age: z.array(z.enum(AGES)).optional() })
  .default({}) satisfies z.ZodType<ActivityFilter>;

export const activityViews = {
  /** The rows that `Summary.items` counts. A merge train's rows are together, in its order. */
  activity: view<ActivityLine, ActivityTotals>()({
    filter,
    sort: z.enum(SORTS).default('needs-you'),
    reversed: z.boolean().default(false),
    grouped: z.boolean().default(false),
    folded: z.array(z.string()).max(1000).default([]),
    ...page,
  }),
  /** How many rows each value of one facet has, among those that pass the rest of the filter. */
  activityFacet: view<{ id: string; count: number }, null>()({ filter, facet: z.enum(ACTIVITY_FACETS) }),
  /** Those of these rows that are still in the list, wherever in it they are. */
  activityChosen: view<ItemRow, null>()({ filter, ids: z.array(z.int()).max(MOST_SELECTED) }),
  /** Skep's pull requests that have been merged, newest first. */
  merges: view<RecentMerge, { total: number; today: number }>()({ dayStart: z.number() }),
};
