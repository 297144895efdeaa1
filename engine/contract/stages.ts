/** The columns of the Activity strip, in order. */
export const PHASES = ['Open', 'Actionable', 'Claimed', 'In progress', 'CI / Review', 'Merge'] as const;
export type Phase = (typeof PHASES)[number];

export const STAGES = {
  triage: { label: 'Triage', phase: 'Open' },
  outside: { label: 'Outside', phase: 'Open' },
  held: { label: 'On hold', phase: 'Open' },
  actionable: { label: 'Actionable', phase: 'Actionable' },
  blocked: { label: 'Blocked', phase: 'Actionable' },
  assigned: { label: 'Assigned', phase: 'Claimed' },
  epic: { label: 'Epic', phase: 'In progress' },
  queued: { label: 'Queued', phase: 'Claimed' },
  working: { label: 'Working', phase: 'In progress' },
  verifying: { label: 'Verifying', phase: 'In progress' },
  publishing: { label: 'Publishing', phase: 'In progress' },
  'needs-you': { label: 'Needs you', phase: 'In progress' },
  unauthorized: { label: 'Unauthorized', phase: 'In progress' },
  failed: { label: 'Failed', phase: 'In progress' },
  covered: { label: 'Covered', phase: 'CI / Review' },
  draft: { label: 'Draft', phase: 'CI / Review' },
  checking: { label: 'Checking', phase: 'CI / Review' },
  'checks-failed': { label: 'Checks failed', phase: 'CI / Review' },
  behind: { label: 'Behind', phase: 'CI / Review' },
  reviewing: { label: 'Reviewing', phase: 'CI / Review' },
  'in-review': { label: 'In review', phase: 'CI / Review' },
  conflict: { label: 'Conflict', phase: 'CI / Review' },
  unread: { label: 'Not read yet', phase: 'CI / Review' },
  sentinel: { label: 'Sentinel alert', phase: 'CI / Review' },
  train: { label: 'Merge train', phase: 'Merge' },
  ready: { label: 'Ready for you', phase: 'Merge' },
  merging: { label: 'Merging', phase: 'Merge' },
  merged: { label: 'Merged', phase: 'Merge' },
  closed: { label: 'Closed', phase: 'Merge' },
} as const satisfies Record<string, { label: string; phase: Phase }>;
export type Stage = keyof typeof STAGES;

/** A stage's column, counted from 0. */
export function phaseOf(stage: Stage): number {
  return PHASES.indexOf(STAGES[stage].phase);
}

/** Skep's own next move on a pull request. */
export type Todo = 'inspect' | 'trial-merge' | 'review' | 'repair' | 'unhold' | 'watch-base' | 'merge';

/** Every open item is in exactly one band. Lists show them in this order. */
export const OPEN_BANDS = ['needs-you', 'in-progress', 'actionable', 'waiting', 'held', 'outside'] as const;
export type OpenBand = (typeof OPEN_BANDS)[number];
export type Band = OpenBand | 'done';

/** Overview's totals. Every open item is in exactly one, so they always add up. */
export const PILES = ['actionable', 'held', 'blocked', 'outside'] as const;
export type Pile = (typeof PILES)[number];

export const OUTSIDE_REASONS = {
  untrusted: 'Opened by an outsider, and not accepted',
  exempt: 'Has an exempt label',
  unlabelled: 'Lacks a required label',
  declined: 'Declined',
  dashboard: "A bot's dependency dashboard",
  draft: 'A draft pull request',
} as const;
export type OutsideReason = keyof typeof OUTSIDE_REASONS;

export const LEVEL_NAMES = [
  'Inception',
  'Advisory',
  'Quality-gated',
  'Security-aware',
  'Semi-autonomous',
  'Fully autonomous',
] as const;
