import { z } from 'zod';
import { view } from './define.ts';
import type { ItemKind } from './items.ts';
import type { OpenBand, OutsideReason, Pile } from './stages.ts';

export interface KindTotals {
  total: number;
  piles: Record<Pile, number>;
  bands: Record<OpenBand, number>;
}

export interface Totals extends Record<ItemKind, KindTotals> {
  outside: Record<OutsideReason, number>;
}

export interface CoverageReading {
  repo: string;
  /** The last good value, and when it was read. */
  percent: number | null;
  readAt: number | null;
  /** Why the latest reading failed. */
  problem: string | null;
}

export type Series = 'issues' | 'pulls' | Pile;
/** Evenly spaced, oldest first. A point is null if Skep had not counted by then. */
export type Trends = Record<Series, (number | null)[]>;
export type Span = 'day' | 'week' | 'month';

const repo = z.string().optional();

export const overviewViews = {
  overview: view<never, Totals & { coverage: CoverageReading[] }>()({ repo }),
  trends: view<never, Trends>()({ repo, span: z.enum(['day', 'week', 'month']), until: z.int().optional() }),
};
