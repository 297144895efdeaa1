import { z } from 'zod';
import { call, view } from './define.ts';
import type { BudgetStanding } from './governor.ts';
import type { InboxKind } from './inbox-kinds.ts';
import type { Mode } from './levels.ts';
import type { RunState } from './runs.ts';
import type { HealthCheck } from './shared.ts';
import type { Settings } from './settings.ts';
import type { OpenBand } from './stages.ts';

export interface InboxCounts {
  /** What waits for the owner now: the number on every badge. */
  waiting: number;
  snoozed: number;
  /** `waiting`, by kind. */
  kinds: Record<InboxKind, number>;
  /** The part of `waiting` and `snoozed` that is Activity's "Needs you". */
  items: number;
}

export interface Summary {
  level: number;
  mode: Mode;
  paused: boolean;
  repos: number;
  items: Record<OpenBand, number>;
  runs: Record<RunState, number>;
  inbox: InboxCounts;
  agentLimit: number;
  merged: number;
  /** Repositories that are not on the local forge, and the oldest last good read among them. */
  remoteRepos: number;
  syncedAt: number | null;
  reposWithProblems: number;
  /** Why skep.yaml was not applied, with its line. */
  settingsProblem: string | null;
  settingsFile: string;
}

/** Skep's own budget, and what this period has used of it. */
export interface PeriodSpend extends BudgetStanding, Pick<Settings['budget'], 'period' | 'run'> {
  unpricedTokens: number;
}

export interface BackendStatus {
  id: string;
  label: string;
  state: 'ready' | 'signed-out' | 'missing';
  /** One sentence: its version and how it pays, or what is missing. */
  detail: string;
  installCommand: string | null;
  canSignIn: boolean;
  /** It pays by a sign-in that the owner made in Skep. */
  isSignedIn?: boolean;
  /** What the CLI takes as its effort, lowest first. */
  efforts: string[];
  /** A variable in the owner's environment that holds an API key which the backend is not using. */
  unusedKeyEnv: string | null;
}

export const appCalls = {
  'app.status': call<{ version: string; home: string; pid: number; summary: Summary }>()(
    'Describe the engine',
    {},
  ),
  'app.doctor': call<HealthCheck[]>()('Run the health checks', {
    repos: z
      .boolean()
      .default(true)
      .describe(
        'Also ask each forge about its sign-in and its repositories, each CLI its version, and test the gateways',
      ),
  }),
  'app.pause': call()('Interrupt or resume all agents, and all writes that you did not just ask for', {
    paused: z.boolean(),
  }),
  'settings.get': call<Settings>()('Read the settings in force', {}),
  'settings.set': call()('Change one setting in skep.yaml; null removes it', {
    path: z.array(z.union([z.string(), z.int()])).min(1),
    value: z.json(),
  }),
};

export const appViews = {
  summary: view<never, Summary>()({}),
  spend: view<never, PeriodSpend>()({}),
};
