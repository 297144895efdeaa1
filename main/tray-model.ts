import type { Summary } from '../engine/contract/app.ts';
import type { Destination } from '../engine/contract/destination.ts';
import type { InboxEntry } from '../engine/contract/inbox.ts';
import type { ViewData } from '../engine/contract/live.ts';
import type { RunRow } from '../engine/contract/runs.ts';
import type { Notice } from '../engine/host.ts';

const LONGEST_LABEL = 70;
const MISSED_SHOWN = 3;

type List<Row extends { id: string }> = ViewData<Row, { total: number }>;

export interface TrayFacts {
  summary: Summary;
  inbox: List<InboxEntry>;
  working: List<RunRow>;
  /** Notifications that the system would not show, newest first. */
  missed: Notice[];
}

export interface TrayLink {
  label: string;
  destination: Destination;
}

/** All that the tray shows, as plain data. */
export interface TrayModel {
  state: string;
  needsYou: number;
  hasDot: boolean;
  paused: boolean;
  groups: { heading: string; links: TrayLink[] }[];
}

function link(text: string, destination: Destination): TrayLink {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  const isLong = letters.length > LONGEST_LABEL;
  return {
    label: isLong ? `${letters.slice(0, LONGEST_LABEL - 1).join('')}…` : letters.join(''),
    destination,
  };
}

function entryLink({ title, item, run, destination }: InboxEntry): TrayLink {
  const about = (item ?? run)?.title;
  return link(about && !title.includes(about) ? `${title} · ${about}` : title, destination);
}

function runLink({ id, item, repo, title }: RunRow): TrayLink {
  return link(`${item ?? repo}: ${title}`, { run: id, show: 'terminal' });
}

function linksTo<Row extends { id: string }>(
  { rows, meta }: List<Row>,
  linkOf: (row: Row) => TrayLink,
  section: string,
): TrayLink[] {
  const more = meta.total - rows.length;
  return [...rows.map(linkOf), ...(more > 0 ? [link(`${more} more…`, { section })] : [])];
}

export function trayModel({ summary, inbox, working, missed }: TrayFacts): TrayModel {
  const { paused, runs } = summary;
  const needsYou = summary.inbox.waiting;
  const facts = [
    paused && 'Paused',
    needsYou > 0 && `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`,
    runs.working > 0 && `${runs.working} working`,
    runs.queued > 0 && `${runs.queued} queued`,
  ];
  const missedLinks = missed.slice(0, MISSED_SHOWN).map(({ title, destination }) => link(title, destination));
  return {
    state: facts.filter(Boolean).join(' · ') || 'Nothing is running',
    needsYou,
    hasDot: needsYou > 0 || missed.length > 0,
    paused,
    groups: [
      { heading: 'Notifications that were blocked', links: missedLinks },
      { heading: 'Inbox', links: linksTo(inbox, entryLink, 'inbox') },
      { heading: 'Working', links: linksTo(working, runLink, 'runs') },
    ].filter(({ links }) => links.length > 0),
  };
}
