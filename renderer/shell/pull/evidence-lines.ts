import type { Evidence } from '#contract/review.ts';
import { formatMoment, shortSha } from '../../ui/words.ts';
import { reviewerName, reviewLook } from './words.ts';

const MERGERS: Record<NonNullable<Evidence['merged']>['by'], string> = {
  owner: 'By you',
  approval: 'By Skep, on your approval',
  level: 'By Skep, as its level allows',
  forge: 'On the forge',
};

function orElse(lines: string[], none: string): string[] {
  return lines.length > 0 ? lines : [none];
}

function verified({ result, command, where, with: others }: Evidence['verifications'][number]): string {
  if (result === 'skipped') return 'Skipped: there is no verify command';
  const company = others.length > 0 ? `, with ${others.map((number) => `#${number}`).join(', ')}` : '';
  return `“${command}” ${result} ${where === 'alone' ? 'on its branch' : `on top of its base${company}`}`;
}

/** One commit's record, as headings with their lines. What never came up has no heading. */
export function evidenceLines(head: Evidence): [string, string[]][] {
  const { writer, reviews, opinions, checks, alerts, merged, follows } = head;
  const byYou = (at: number | null): string[] => (at ? [`By you, ${formatMoment(at)}`] : []);
  const lines = {
    Written: [
      [writer.name, writer.role, writer.backend, writer.model].filter(Boolean).join(' · '),
      ...(follows ? [`It is ${shortSha(follows)}, brought up to date by Skep`] : []),
    ],
    Accepted: byYou(head.acceptedAt),
    Sentinel: orElse(
      alerts.map(({ path, detail }) => (detail.includes(path) ? detail : `${path}: ${detail}`)),
      'No alerts',
    ),
    Cleared: byYou(head.clearedAt),
    Reviewed: orElse(
      [
        ...reviews.map((review) => `${reviewerName(review)}: ${reviewLook(review).label.toLowerCase()}`),
        ...opinions.map(({ author, verdict }) => `${author}: ${verdict.replace('-', ' ')}`),
      ],
      'By nobody',
    ),
    Checks: checks
      ? orElse(
          checks.map(({ name, state }) => `${name}: ${state}`),
          'None reported',
        )
      : ['Unknown'],
    Verified: orElse(head.verifications.map(verified), 'Not by Skep'),
    Approved: byYou(head.approvedAt),
    'Would have held': head.wouldHold.map((why) => `${why} That gate was in shadow mode.`),
    Merged: merged ? [`${MERGERS[merged.by]}, ${formatMoment(merged.at)}`] : [],
  };
  return Object.entries(lines).filter(([, texts]) => texts.length > 0);
}
