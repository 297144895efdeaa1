import { z } from 'zod';
import { call, view } from './define.ts';
import type { ItemKind } from './items.ts';
import { MODES, type Mode, type Right } from './levels.ts';

/** Milliseconds between starts. Zero is continuous, and null is off. */
export type Cadence = number | null;

export interface Spend {
  tokens: number;
  /** An estimate at list prices, of the priced use only. */
  dollars: number;
}

export interface BudgetStanding {
  /** Null for Skep as a whole. */
  repo: string | null;
  used: Spend;
  /** Null where there is no limit. */
  limit: { tokens: number | null; dollars: number | null };
  /** The larger of the two shares that is used, from 0 to beyond 1. */
  share: number;
  state: 'ok' | 'warning' | 'spent';
  resetsAt: number;
}

/** One of a subscription's allowances, as its CLI last reported it. */
export interface WindowStanding {
  backend: string;
  name: string;
  usedPercent: number;
  resetsAt: number;
}

/** What the governor knows of the computer. Null is unknown, and holds nothing back. */
export interface Laptop {
  onBattery: boolean;
  batteryPercent: number | null;
  online: boolean;
  /** The load average for each core. */
  load: number | null;
  freeMemoryMb: number | null;
  freeDiskMb: number | null;
  /** When it last woke from sleep, if it has since Skep started. */
  wokeAt: number | null;
}

/** Work that could start and does not. */
export interface Wait {
  repo: string;
  role: string;
  /** The first issue that it applies to, or null for a survey or a task. */
  item: string | null;
  run: string | null;
  why: string;
  until: number | null;
}

export interface CadenceRow {
  role: string;
  duty: 'queue' | 'survey';
  /** Where in the role's settings it is kept. */
  key: 'cadence' | 'survey_cadence';
  right: Right | null;
  cadences: Record<Mode, Cadence>;
  edited: boolean;
  /** For a survey, the repositories in which it is switched on. */
  repos: string[];
}

export interface GovernorStatus {
  mode: Mode;
  modeSince: number;
  actionable: number;
  thresholds: Record<Exclude<Mode, 'idle'>, number>;
  slots: { used: number; total: number };
  /** When something falls due even if nothing happens. */
  nextWakeAt: number | null;
  waits: Wait[];
  /** The latest starts, newest first. */
  starts: { run: string; repo: string; role: string; title: string; why: string; at: number }[];
  cadences: CadenceRow[];
  budgets: BudgetStanding[];
  windows: WindowStanding[];
  laptop: Laptop;
}

export interface HoldGroup {
  total: number;
  /** The newest. */
  items: { ref: string; kind: ItemKind; title: string }[];
}

/** A person's hold stops work. The level's only keeps others from merging. What was kept back starts only when asked. */
export type Holds = Record<'person' | 'level' | 'keptBack', HoldGroup>;

/** What a level would set to work on today's queue. Nothing is changed by asking. */
export interface LevelPreview {
  from: number;
  /** Issues that Skep would take unasked and does not now, in the order in which it would. */
  issues: { item: string; title: string; role: string }[];
  /** Those that it takes at both levels. */
  alreadyTaken: number;
  /** Unattended runs that the level would stop. */
  stops: number;
  rights: { role: string; from: Right | null; to: Right | null }[];
  /** Repositories that are pinned to a level of their own, and so do not change. */
  pinned: string[];
  /** For the new issues. `runs` is how many earlier runs it rests on; with none, only the ceiling is known. */
  cost: { runs: number; typical: Spend | null; ceiling: BudgetStanding['limit'] };
}

const level = z.int().min(1).max(6);
const repo = z.string().optional().describe('Only this repository, which is then pinned to the level');

export const governorCalls = {
  'governor.status': call<GovernorStatus>()('Say what the governor is doing, and why', {}),
  'governor.pin': call()('Put an issue at the front of the queue', { item: z.string(), pinned: z.boolean() }),
  'governor.release': call()('Let Skep take an issue that you kept back when raising the level', {
    item: z.string(),
  }),
  'governor.pauseRepo': call()("Hold or release one repository's work", {
    repo: z.string(),
    paused: z.boolean(),
  }),
  'governor.setCadence': call()("Change a role's cadence in one mode", {
    role: z.string(),
    duty: z.enum(['queue', 'survey']),
    mode: z.enum(MODES),
    cadence: z.string().trim().describe('Such as 15m or 1d, continuous, or off. Empty is the default'),
  }),
  'level.preview': call<LevelPreview>()('Show what a level would do, without changing anything', {
    level,
    repo,
  }),
  'level.set': call()("Change the level. For a repository, null follows Skep's own again", {
    level: level.nullable(),
    repo,
    keepBack: z.array(z.string()).default([]).describe('Issues that Skep is not to take unasked'),
  }),
};

export const governorViews = {
  governor: view<never, GovernorStatus>()({}),
  holds: view<never, Holds>()({}),
  /** When a queued run's wait ends by itself, if that is known. */
  waitEnd: view<never, { until: number | null }>()({ run: z.string() }),
};
