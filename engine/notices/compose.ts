import type { Notice, NoticeAction } from '../host.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRun } from '../ledger/lookup.ts';
import { messagesIn } from '../ledger/messages.ts';
import type { Happening } from './untold.ts';
import { summarise } from './wording.ts';

const SNOOZE_MINUTES = 60;

/** Nothing here needs a look first: so no merge, no approval, and no answer to a request for permission. */
function repliesTo(ledger: Ledger, { row, destination }: Happening): Pick<Notice, 'actions' | 'question'> {
  const input = { entry: String(row), minutes: SNOOZE_MINUTES };
  const actions: NoticeAction[] = [{ label: 'Snooze for an hour', call: 'inbox.snooze', input }];
  const run = 'run' in destination ? findRun(ledger, destination.run) : undefined;
  if (!run) return { actions };
  if (run.state === 'failed')
    return { actions: [{ label: 'Retry', call: 'runs.retry', input: { run: run.id } }, ...actions] };
  // With two open, the owner could not tell which one they were answering.
  const [open, another] = messagesIn(ledger, run.id, 'open');
  const isAsking = run.waitsFor === 'answer' && open?.ask?.kind === 'question' && !another;
  return { actions, ...(isAsking && { question: open.id }) };
}

/** One notification for one event, or for several. */
export function composeNotice(ledger: Ledger, events: Happening[], isAfterQuiet: boolean): Notice {
  const first = events[0]!;
  const { title, body, destination } = first;
  if (events.length === 1)
    return { title, body, destination, ...(first.isEntry && repliesTo(ledger, first)) };
  const lines = events.map(({ isEntry, title }) => ({ isEntry, line: title }));
  const section = events.some(({ isEntry }) => isEntry) ? 'inbox' : 'activity';
  return { ...summarise(lines, isAfterQuiet), destination: { section } };
}
