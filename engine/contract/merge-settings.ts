import { z } from 'zod';
import { PERSPECTIVES } from './review.ts';
import { SENTINEL_RULES, type SentinelRule } from './sentinel.ts';
import { duration, names } from './setting-parts.ts';

// Every key is optional, since a repository overrides them one by one. The defaults are below.

const gate = z.enum(['on', 'shadow', 'off']);
const globs = z.array(z.string().trim().min(1).max(300)).max(200);

export const reviewSettings = z.strictObject({
  auto: z
    .enum(['all', 'own', 'off'])
    .optional()
    .describe("Which pull requests are reviewed unasked, from level 3. `own` leaves out people's"),
  perspectives: z
    .array(z.enum(PERSPECTIVES))
    .max(PERSPECTIVES.length)
    .optional()
    .describe('One review for each. With none, one review covers them all'),
  gate: gate
    .optional()
    .describe(
      'Whether an unasked merge needs an approving review. `shadow` only records what it would have held',
    ),
  intent_gate: gate
    .optional()
    .describe('Whether an unasked merge must trace to something that a person asked for'),
  rounds: z
    .int()
    .min(0)
    .max(6)
    .optional()
    .describe('Times that a pull request goes back to its agent before it comes to you'),
});

export const sentinelSettings = z.strictObject({
  off: z
    .array(z.enum(Object.keys(SENTINEL_RULES) as SentinelRule[]))
    .optional()
    .describe('Rules to switch off'),
  paths: globs.optional().describe('More sensitive paths, such as `billing/**`'),
  ignore: globs.optional().describe('Paths that are not sensitive here'),
  bots: names.optional().describe('Bots whose version-only bumps raise no alert, such as `dependabot[bot]`'),
});

export const trainSettings = z.strictObject({
  test: z.boolean().optional().describe('Test each change on top of the current base before Skep merges it'),
  batch: z.int().min(1).max(50).optional().describe('The most pull requests to test together'),
  soak: duration('0s')
    .meta({ editor: 'duration' })
    .optional()
    .describe('How long a commit must have been there before Skep merges it'),
  updates: z
    .int()
    .min(0)
    .max(20)
    .optional()
    .describe('Times that Skep brings one pull request up to date before it comes to you'),
});

export const APPROVAL_ACTIONS = ['merge', 'push', 'comment', 'issue', 'label'] as const;

export const approvalRules = z.array(
  z.strictObject({
    action: z.enum(APPROVAL_ACTIONS),
    repos: names.optional().describe('Only in these repositories'),
    roles: names.optional().describe('Only for the work of these roles'),
    paths: globs.optional().describe('Only a merge or a push that changes one of these'),
  }),
);

export type ReviewSettings = Required<z.output<typeof reviewSettings>>;
export type SentinelSettings = Required<z.output<typeof sentinelSettings>>;
export type TrainSettings = Required<z.output<typeof trainSettings>>;
export type ApprovalRule = z.output<typeof approvalRules>[number];

export const USUAL_REVIEW: ReviewSettings = {
  auto: 'all',
  perspectives: [],
  gate: 'on',
  intent_gate: 'shadow',
  rounds: 6,
};
export const USUAL_SENTINEL: SentinelSettings = { off: [], paths: [], ignore: [], bots: [] };
export const USUAL_TRAIN: TrainSettings = { test: true, batch: 10, soak: 0, updates: 3 };
