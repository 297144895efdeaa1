import { OPEN_BANDS, type Band } from '../contract/stages.ts';
import { PINNED } from '../policy/lanes.ts';

/** All that decides a pull request's place in the queue. */
export interface Ticket {
  id: number;
  band: Band;
  /** As `priorityOf` gives it, for the pull request together with its issue. */
  priority: number;
  /** Open issues that wait for one that it closes. */
  unblocks: number;
  /** Null until the sentinel has read it. */
  lines: number | null;
  openedAt: number;
}

const SMALL_LINES = 100;
const LARGE_LINES = 1000;
const DAY_MS = 24 * 60 * 60_000;
const PRIORITY_WORDS = ['Urgent', 'High priority', null, 'Low priority', 'Lowest priority'];

/** Sizes go in three classes, so that a few more lines do not put a newer change before an older one. */
function sizeClass({ lines }: Ticket): number {
  if (lines === null) return 1;
  return Number(lines > SMALL_LINES) + Number(lines > LARGE_LINES);
}

function bandRank({ band }: Ticket): number {
  return (OPEN_BANDS as readonly Band[]).indexOf(band);
}

export function byTurn(a: Ticket, b: Ticket): number {
  return (
    bandRank(a) - bandRank(b) ||
    a.priority - b.priority ||
    b.unblocks - a.unblocks ||
    sizeClass(a) - sizeClass(b) ||
    a.openedAt - b.openedAt ||
    a.id - b.id
  );
}

/** In the order in which `byTurn` weighs them. */
export function reasonsFor(ticket: Ticket, now: number): string[] {
  const { band, priority, unblocks, openedAt } = ticket;
  const days = Math.floor((now - openedAt) / DAY_MS);
  return [
    band === 'needs-you' && 'Needs you',
    priority === PINNED ? 'Pinned' : PRIORITY_WORDS[priority],
    unblocks > 0 && `Unblocks ${unblocks} ${unblocks === 1 ? 'issue' : 'issues'}`,
    ['Small change', null, 'Large change'][sizeClass(ticket)],
    days < 1 ? 'Opened in the last day' : `Open for ${days} ${days === 1 ? 'day' : 'days'}`,
  ].filter((reason) => typeof reason === 'string');
}
