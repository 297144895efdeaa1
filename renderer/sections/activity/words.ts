import prettyMs from 'pretty-ms';
import type { ActivityRow, TrainPlace } from '#contract/activity.ts';
import type { HistoryEntry } from '#contract/shared.ts';
import type { Hold } from '#contract/trail.ts';
import { formatMoment } from '../../ui/words.ts';

const ORDINALS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };
const ordinalRules = new Intl.PluralRules('en', { type: 'ordinal' });

const HOLDERS: Record<Hold['by'], string> = {
  owner: 'Held by you in Skep',
  skep: 'Held by Skep',
  agent: 'Held by an agent',
  level: "Held for you by Skep's level",
  forge: 'Held by a label set on the forge',
};
const ACTORS = { owner: 'You', skep: 'Skep', agent: 'Its agent' };
const MOVERS = {
  owner: 'The next move is yours.',
  agent: 'Its agent has the next move.',
  skep: 'Skep has the next move.',
  other: 'The next move is not with you or Skep.',
  nobody: 'Nobody is working on it.',
};

export function holdWords({ by, at }: Hold): string {
  return `${HOLDERS[by]} since ${formatMoment(at)}`;
}

export function trainWords({ place, size, base, estimateAt }: TrainPlace, now: number): string {
  const nth = `${place}${ORDINALS[ordinalRules.select(place)] ?? 'th'} of ${size}`;
  const where = `${size > 1 ? nth : 'Alone'} in the train to ${base}`;
  if (estimateAt === null) return where;
  const left = estimateAt - now;
  const when = left >= 60_000 ? `about ${prettyMs(left, { compact: true })}` : 'any moment now';
  return `${where} · ${left < -60_000 ? 'later than expected' : when}`;
}

export function eventWords({ actor, at, text }: HistoryEntry): string {
  const words = text.split(/\s+/);
  return `${ACTORS[actor]}, ${formatMoment(at)}: ${words.slice(0, 14).join(' ')}${words.length > 14 ? '…' : ''}`;
}

export function moverWords({ mover, claimant }: ActivityRow): string {
  return claimant ? `${MOVERS[mover]} Taken by ${claimant.name}.` : MOVERS[mover];
}

export function askerOf({ stage, claimant, author }: ActivityRow): string {
  if (claimant?.kind === 'agent') return `The ${claimant.name} agent asks`;
  if (stage === 'sentinel') return 'The sentinel asks';
  return stage === 'triage' ? `${author} asks` : 'Skep asks';
}

export function questionOf({ stage, pull, number, lead }: ActivityRow): string {
  const it = `#${(pull ?? { number }).number}`;
  if (stage === 'triage') return `May agents read ${it}?`;
  if (stage === 'sentinel') return `Is ${it} safe?`;
  if (stage === 'ready' || stage === 'unread') return `Should ${it} be merged?`;
  return lead === 'close' ? `Should ${it} be closed?` : `How should ${it} go on?`;
}
