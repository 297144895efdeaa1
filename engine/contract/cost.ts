import { z } from 'zod';
import type { Tokens } from './conversation.ts';
import { call, page, view } from './define.ts';
import type { Settings } from './settings.ts';

export const RANGES = ['day', 'week', 'month', 'year', 'all'] as const;
export const GROUPINGS = ['model', 'role', 'repo', 'issue', 'run'] as const;
export const RANK_WINDOWS = ['week', 'month', 'all'] as const;
/** With fewer merged pull requests, a model has no rank. */
export const LEAST_MERGED = 5;

export type Range = (typeof RANGES)[number];
export type Grouping = (typeof GROUPINGS)[number];
export type RankWindow = (typeof RANK_WINDOWS)[number];
export type Step = 'hour' | 'day' | 'month';

export interface Use extends Tokens {
  requests: number;
  tokens: number;
  /** Dollars for the tokens that had a price. */
  cost: number;
  unpricedTokens: number;
}

export type Amount = Pick<Use, 'tokens' | 'cost' | 'unpricedTokens'>;

export interface CostSummary {
  from: number;
  total: Use;
  step: Step;
  /** Oldest first, with no gaps. */
  bars: (Use & { start: number })[];
  /** Over the range, or over the part of it since the first use. */
  perHour: Amount;
  lastHour: Amount;
  /** Runs in the range whose agent worked and reported nothing. They are in no total. */
  unknownRuns: number;
  /** Whatever the range. Both quotients divide the same total, and are null where nothing can be said. */
  allTime: Amount & {
    since: number | null;
    mergedPulls: number;
    closedIssues: number;
    perMergedPull: number | null;
    perClosedIssue: number | null;
    /** When the repository that was read longest ago was read. */
    countedAt: number | null;
  };
}

export type CostGlance = Pick<CostSummary, 'total' | 'unknownRuns'>;

export interface CostRow {
  /** The model, the role, the repository's name, the issue's reference or the run's id. */
  id: string;
  title: string | null;
  /** Null is unknown: its agents reported nothing. */
  use: Use | null;
  /** Its runs that reported nothing. Only counted for issues and runs. */
  unknownRuns: number;
}

export interface ModelRecord {
  merged: number;
  open: number;
  closed: number;
  /** Merged without coming back to its agent. */
  firstPass: number;
  /** Runs that were to make a change, and that finished or failed. */
  runs: number;
  failed: number;
  noShip: number;
}

export interface ModelRow extends ModelRecord {
  /** The normalised name. Empty for work whose model is not known. */
  id: string;
  rank: number | null;
  score: number | null;
  /** The names that it was recorded under, most merged pull requests first. */
  sources: { backend: string; model: string | null; pulls: number }[];
}

export interface Routing {
  isOn: boolean;
  favourite: { backend: string; model: string } | null;
}

export interface PriceList {
  overrides: Settings['prices'];
  /** Models with use that had no price, most first. */
  unpriced: string[];
}

const repo = z.string().optional();
export const costScope = { range: z.enum(RANGES).default('month'), repo };
const breakdown = {
  ...costScope,
  by: z.enum(GROUPINGS),
  sort: z.enum(['cost', 'tokens']).default('cost'),
  ...page,
};
const ranks = { window: z.enum(RANK_WINDOWS).default('month'), repo };
const model = z.string().trim().min(1, 'Name the model').max(300);
const perMillion = z.number().min(0, 'A price cannot be negative');

export const costCalls = {
  'cost.summary': call<CostSummary>()('Tokens and their estimated cost, in total and over time', costScope),
  'cost.breakdown': call<{ rows: CostRow[]; total: number }>()(
    'Tokens and their estimated cost by model, role, repo, issue or run',
    breakdown,
  ),
  'cost.models': call<ModelRow[]>()("How each model's pull requests ended, best rank first", ranks),
  'cost.export': call<{ rows: number }>()('Write each request to a model as CSV to a new file', {
    ...costScope,
    path: z.string().min(1),
  }),
  'cost.prices': call<PriceList>()('Your own prices, and the models that were used without one', {}),
  'cost.setPrice': call()("Set a model's dollars for a million tokens from now on; null removes them", {
    model,
    price: z
      .strictObject({
        input: perMillion,
        output: perMillion,
        cache_read: perMillion.optional(),
        cache_write: perMillion.optional(),
      })
      .nullable(),
  }),
  'cost.route': call()('Give unattended work to the best-ranked model, or stop doing so', {
    on: z.boolean(),
  }),
};

export const costViews = {
  cost: view<never, CostSummary>()(costScope),
  costGlance: view<never, CostGlance>()(costScope),
  costBreakdown: view<CostRow, { total: number }>()(breakdown),
  modelRanks: view<ModelRow, Routing>()(ranks),
};
