import {
  Coins,
  GitMerge,
  KeyRound,
  LifeBuoy,
  MessageCircleQuestion,
  Siren,
  Stamp,
  UserRound,
} from '@lucide/vue';
import type { InboxKind } from '#contract/inbox-kinds.ts';
import type { InboxEntry } from '#contract/inbox.ts';
import type { Look } from '../../ui/command.ts';
import { formatCount, formatMoment, shortRef } from '../../ui/words.ts';

const KIND_LOOKS: Record<InboxKind, Omit<Look, 'tone'>> = {
  login: { label: 'Sign-in', icon: KeyRound },
  budget: { label: 'Budget', icon: Coins },
  incident: { label: 'Incident', icon: Siren },
  question: { label: 'Question', icon: MessageCircleQuestion },
  approval: { label: 'Approval', icon: Stamp },
  merge: { label: 'Merge', icon: GitMerge },
  stuck: { label: 'Stuck', icon: LifeBuoy },
  triage: { label: 'Triage', icon: UserRound },
};

export function isWaiting({ snoozedUntil, acknowledgedAt }: InboxEntry): boolean {
  return snoozedUntil === null && acknowledgedAt === null;
}

export function entryLook(entry: InboxEntry): Look {
  return { ...KIND_LOOKS[entry.kind], tone: isWaiting(entry) ? 'attention' : 'neutral' };
}

export function entryTitle({ item, run, source, title }: InboxEntry): string {
  return item?.title ?? (source === 'task' ? run?.title : null) ?? title;
}

/** Where it is and what it waits for. The titles of other entries name their repository themselves. */
export function entryLine({ item, repo, source, why }: InboxEntry): string {
  const place = item?.ref ?? (source === 'task' ? repo : null);
  return place ? `${shortRef(place)} · ${why}` : why;
}

export function entryRemark({ acknowledgedAt, snoozedUntil, unblocks }: InboxEntry): string {
  if (acknowledgedAt !== null) return 'Acknowledged';
  if (snoozedUntil !== null) return `Back ${formatMoment(snoozedUntil)}`;
  return unblocks > 0 ? `Holds up ${formatCount(unblocks)}` : '';
}
