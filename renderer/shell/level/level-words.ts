import type { Right } from '#contract/levels.ts';

/** What Skep does unasked at levels 1 to 6. */
export const LEVEL_ALLOWS = [
  'Guide alone may survey. Nothing is written to the forge.',
  'Surveys record findings. Nothing is written to the forge.',
  'Pull requests are reviewed. Issues about tests become pull requests, held for you.',
  'So do security and CI issues. Scanner and guide may file issues.',
  'Every actionable issue becomes a pull request, held for you.',
  "Skep merges its own reviewed and tested work, and accepts a few of its agents' issues a day.",
] as const;

export const RIGHT_NAMES: Record<Right | 'none', string> = {
  none: 'Nothing unasked',
  advise: 'May record findings',
  comment: 'May comment',
  issues: 'May file issues',
  held: 'May open held pull requests',
  pulls: 'May open pull requests',
  merge: 'May open pull requests that Skep merges',
};
