import type { BudgetStanding, Laptop, Spend, Wait, WindowStanding } from '../../contract/governor.ts';
import type { Authority } from '../../contract/intents.ts';
import type { Outcome } from '../../contract/recipes.ts';
import type { RunState, RunStep } from '../../contract/runs.ts';
import type { RepoSettings, Role, Settings } from '../../contract/settings.ts';
import type { ModeState } from '../cadence.ts';

export interface Effort extends Spend {
  ms: number;
}

export interface LiveRun {
  id: string;
  repoId: number;
  item: string | null;
  role: Role;
  backend: string;
  backendPinned: boolean;
  authority: Authority;
  startReason: string;
  anyway: boolean;
  repairs?: number;
  why: string;
  outcome: Outcome;
  isSurvey: boolean;
  state: RunState;
  step: RunStep;
  /** Its agent's process is still there, and has not been told to close. */
  agentOpen: boolean;
  /** When it began to wait for the owner, not counting sleep. */
  waitingSince: number | null;
  /** Since its allowance was last renewed. */
  used: Effort;
  paths: string[];
}

/** An issue that a role may take unasked. */
export interface Candidate {
  itemId: number;
  ref: string;
  role: Role;
  priority: number;
  createdAt: number;
  paths: string[];
}

export interface RepoState {
  id: number;
  name: string;
  settings: RepoSettings;
  level: number;
  paused: boolean;
  /** Why the last read of it failed. */
  problem: string | null;
  /** Infinity on the local forge, which is never out of date. */
  syncedAt: number;
  lastStartAt: number;
  /** When the last of a row of unattended runs failed, if it is long enough to suggest a common cause. */
  failingSince: number | null;
  /** Skep's own open pull requests, with the files that each changes. */
  pulls: { ref: string; runId: string; paths: string[] }[];
  /** The roles that have an issue to take here. */
  lanes: Role[];
  /** When each role's survey was last due. */
  surveyedAt: Record<Role, number>;
}

export interface BackendState {
  label: string;
  hold: { cause: 'limit' | 'signed-out'; until: number | null } | null;
  /** Why nothing could start on it at the last look. */
  unready: string | null;
}

/** All that the governor decides by. */
export interface GovernorState {
  now: number;
  /** Minutes since midnight, by the owner's clock. */
  minuteOfDay: number;
  settings: Settings;
  settingsLoaded: boolean;
  paused: boolean;
  pausedRoles: Role[];
  laptop: Laptop;
  mode: ModeState;
  actionable: number;
  /** When Skep's first run began. Before that, no repository was passed over. */
  firstRunAt: number | null;
  repos: RepoState[];
  /** Oldest first. */
  runs: LiveRun[];
  budgets: BudgetStanding[];
  windows: WindowStanding[];
  backend(id: string): BackendState;
  /** When the role last took an issue unasked. */
  lastTakeAt(role: Role): number;
  /** Best first. It is read only as far as it is needed. */
  candidates(repoId: number, role: Role): Iterable<Candidate>;
  /** The best-ranked model, if work is to be routed to it. */
  favourite(): { backend: string; model: string } | null;
}

export interface Obstacle {
  why: string;
  /** When it ends by itself. */
  until?: number;
}

export type Order = { run: string; why: string } & (
  | { do: 'start'; backend: string }
  /** Also closes its agent if it is at work. The conversation is resumed later. */
  | { do: 'queue' }
  /** Closes an agent that waits for the owner, to free its slot. */
  | { do: 'park' }
  | { do: 'end'; state: 'failed' | 'stopped'; final: boolean }
);

export interface Claim {
  repoId: number;
  role: Role;
  backend: string;
  model: string | null;
  /** Null for a survey. */
  issue: Candidate | null;
  why: string;
}

export interface Decision {
  mode: ModeState;
  orders: Order[];
  claims: Claim[];
  waits: Wait[];
  slotsUsed: number;
  nextWakeAt: number | null;
}
