import type { Summary } from '../engine/contract/app.ts';
import type { Destination } from '../engine/contract/bridge.ts';
import type { ViewData } from '../engine/contract/live.ts';
import type { RunRow } from '../engine/contract/runs.ts';

const LONGEST_LABEL = 60;

export type RunList = ViewData<RunRow, { total: number }>;

export interface TrayLink {
  label: string;
  destination: Destination;
}

/** All that the tray shows, as plain data. */
export interface TrayModel {
  state: string;
  needsYou: number;
  paused: boolean;
  groups: { heading: string; links: TrayLink[] }[];
}

function shortened(text: string): string {
  const letters = [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return letters.length > LONGEST_LABEL
    ? `${letters.slice(0, LONGEST_LABEL - 1).join('')}…`
    : letters.join('');
}

function linkTo({ id, item, repo, title, state, actions }: RunRow): TrayLink {
  const first = state === 'needs-you' ? actions[0]?.id : 'watch';
  const show = first === 'answer' ? 'chat' : first === 'review' ? 'diff' : 'terminal';
  return { label: shortened(`${item ?? repo}: ${title}`), destination: { run: id, show } };
}

function linksTo({ rows, meta }: RunList): TrayLink[] {
  const more = meta.total - rows.length;
  return [
    ...rows.map(linkTo),
    ...(more > 0 ? [{ label: `${more} more…`, destination: { section: 'runs' } }] : []),
  ];
}

export function trayModel(summary: Summary, waiting: RunList, working: RunList): TrayModel {
  const { paused, runs, inbox } = summary;
  const needsYou = inbox.waiting;
  const facts = [
    paused && 'Paused',
    needsYou > 0 && `${needsYou} ${needsYou === 1 ? 'needs' : 'need'} you`,
    runs.working > 0 && `${runs.working} working`,
    runs.queued > 0 && `${runs.queued} queued`,
  ];
  // Such as a pull request that waits for a review, which has no live run.
  const others = needsYou - waiting.meta.total;
  const elsewhere = others > 0 ? [{ label: `${others} on Home…`, destination: { section: 'home' } }] : [];
  return {
    state: facts.filter(Boolean).join(' · ') || 'Nothing is running',
    needsYou,
    paused,
    groups: [
      { heading: 'Needs you', links: [...linksTo(waiting), ...elsewhere] },
      { heading: 'Working', links: linksTo(working) },
    ].filter(({ links }) => links.length > 0),
  };
}
