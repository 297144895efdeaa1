import { settingsSchema } from '../../../engine/contract/settings.ts';
import { decide } from '../../../engine/policy/governor/decide.ts';
import type { Candidate, GovernorState, LiveRun, RepoState } from '../../../engine/policy/governor/state.ts';

export const NOW = Date.UTC(2027, 0, 6, 12);

export type Issue = Partial<Candidate> & { ref: string; repoId?: number };
export interface Scene extends Partial<Omit<GovernorState, 'repos' | 'runs' | 'laptop' | 'settings'>> {
  settings?: object;
  /** Their ids count from 1. `own` is the repository's entry in the settings. */
  repos?: (Partial<RepoState> & { own?: object })[];
  runs?: Partial<LiveRun>[];
  issues?: Issue[];
  laptop?: Partial<GovernorState['laptop']>;
}

/** Level 5, two free slots and nothing in the way, but for what the scene says. */
export function decideOn({ settings: config, repos = [{}], runs = [], issues = [], laptop, ...rest }: Scene) {
  const settings = settingsSchema.parse({
    level: 5,
    repos: repos.map(({ own }, at) => ({ name: `acme/r${at + 1}`, ...own })),
    ...config,
  });
  const queue = issues
    .map((issue, at) => ({
      repoId: 1,
      itemId: at,
      role: 'scanner',
      priority: 2,
      createdAt: NOW - 1000 + at,
      paths: [],
      ...issue,
    }))
    .sort((a, b) => a.priority - b.priority || a.createdAt - b.createdAt);
  const decision = decide({
    now: NOW,
    minuteOfDay: 12 * 60,
    settings,
    settingsLoaded: true,
    paused: false,
    pausedRoles: [],
    laptop: {
      onBattery: false,
      batteryPercent: null,
      online: true,
      load: null,
      freeMemoryMb: null,
      freeDiskMb: null,
      wokeAt: null,
      ...laptop,
    },
    mode: { mode: 'idle', since: 0 },
    actionable: 0,
    firstRunAt: null,
    repos: repos.map((repo, at) => ({
      id: at + 1,
      name: `acme/r${at + 1}`,
      settings: settings.repos[at]!,
      level: settings.level,
      paused: false,
      problem: null,
      syncedAt: NOW,
      lastStartAt: 0,
      failingSince: null,
      pulls: [],
      surveyedAt: {},
      lanes: [...new Set(queue.filter(({ repoId }) => repoId === at + 1).map(({ role }) => role))],
      ...repo,
    })),
    runs: runs.map((run, at) => ({
      id: `run${at + 1}`,
      repoId: 1,
      item: null,
      role: 'scanner',
      backend: 'claude',
      backendPinned: false,
      authority: 'level',
      startReason: '',
      anyway: false,
      why: 'Starting.',
      outcome: 'change',
      isSurvey: false,
      state: 'working',
      step: 'agent',
      agentOpen: true,
      waitingSince: null,
      used: { tokens: 0, dollars: 0, ms: 0 },
      paths: [],
      ...run,
    })),
    budgets: [],
    windows: [],
    backend: (label) => ({ label, hold: null, unready: null }),
    lastTakeAt: () => 0,
    candidates: (repoId, role) => queue.filter((issue) => issue.repoId === repoId && issue.role === role),
    favourite: () => null,
    ...rest,
  });
  return {
    ...decision,
    taken: decision.claims.map(({ issue, role }) => issue?.ref ?? `survey by ${role}`),
    ordered: decision.orders.map((order) => `${order.do} ${order.run}`),
    why: decision.waits.map(({ why }) => why).join(' '),
  };
}
