/** The columns of the Activity strip, in order. */
export const PHASES = ['Open', 'Actionable', 'Claimed', 'In progress', 'CI / Review', 'Merge'] as const;
export type Phase = (typeof PHASES)[number];

export const STAGES = {
  triage: { label: 'Triage', phase: 'Open' },
  held: { label: 'On hold', phase: 'Open' },
  actionable: { label: 'Actionable', phase: 'Actionable' },
  queued: { label: 'Queued', phase: 'Claimed' },
  working: { label: 'Working', phase: 'In progress' },
  verifying: { label: 'Verifying', phase: 'In progress' },
  publishing: { label: 'Publishing', phase: 'In progress' },
  'needs-you': { label: 'Needs you', phase: 'In progress' },
  failed: { label: 'Failed', phase: 'In progress' },
  covered: { label: 'Covered', phase: 'CI / Review' },
  draft: { label: 'Draft', phase: 'CI / Review' },
  checking: { label: 'Checking', phase: 'CI / Review' },
  'checks-failed': { label: 'Checks failed', phase: 'CI / Review' },
  conflict: { label: 'Conflict', phase: 'CI / Review' },
  ready: { label: 'Ready for you', phase: 'Merge' },
  merging: { label: 'Merging', phase: 'Merge' },
  merged: { label: 'Merged', phase: 'Merge' },
  closed: { label: 'Closed', phase: 'Merge' },
} as const satisfies Record<string, { label: string; phase: Phase }>;
export type Stage = keyof typeof STAGES;

/** Every open item is in exactly one band. Lists show them in this order. */
export const OPEN_BANDS = ['needs-you', 'in-progress', 'actionable', 'waiting', 'held'] as const;
export type OpenBand = (typeof OPEN_BANDS)[number];
export type Band = OpenBand | 'done';

export const LEVEL_NAMES = [
  'Inception',
  'Advisory',
  'Quality-gated',
  'Security-aware',
  'Semi-autonomous',
  'Fully autonomous',
] as const;
