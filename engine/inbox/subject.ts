import type { Services } from '../services/services.ts';
import { inbox } from '../store/tables/inbox.ts';
import { standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import type { Handlers, HandlersOf, ViewSources } from '../views/subject.ts';
import { awayReport } from './away.ts';
import { createEntryReader, type RunReader } from './entries.ts';
import { entryById, incidentCalls, updateEntry } from './incidents.ts';
import { keepInbox } from './keeper.ts';
import { failedEndToEnd, redBranches } from './sources/branches.ts';
import { decisionsWithoutEffect } from './sources/decisions.ts';
import { budgets, refusedSignIns, unreadyBackends, type Readiness } from './sources/means.ts';
import { failedTasks, stalls, waitingTasks, waitingWrites } from './sources/runs.ts';
import { brokenSettings, unreadRepos, unverifiedRepos } from './sources/set-up.ts';
import { failedWrites } from './sources/writes.ts';

interface Neighbours {
  readiness: Readiness;
  readRuns: RunReader;
  handlers: () => Pick<Handlers, 'runs.start'>;
}

export function startInbox(
  services: Services,
  { readiness, readRuns, handlers }: Neighbours,
): { calls: HandlersOf<'inbox' | 'incidents'>; views: Pick<ViewSources, 'inbox'>; close(): void } {
  const { ledger } = services;
  const close = keepInbox(ledger, {
    task: waitingTasks(ledger),
    failed: failedTasks(ledger),
    stall: stalls(ledger),
    approvals: waitingWrites(ledger),
    'sign-in': refusedSignIns(services),
    unready: unreadyBackends(services, readiness),
    budget: budgets(ledger),
    red: redBranches(ledger),
    e2e: failedEndToEnd(ledger),
    settings: brokenSettings(ledger),
    unread: unreadRepos(ledger),
    unverified: unverifiedRepos(ledger),
    write: failedWrites(ledger),
    decision: decisionsWithoutEffect(ledger),
  });
  const read = createEntryReader(ledger, readRuns);
  return {
    close,
    calls: {
      ...incidentCalls(services, async (asked) => handlers()['runs.start'](asked)),
      'inbox.list': () => read({ shelf: 'waiting', offset: 0, limit: Infinity }).rows,
      'inbox.away': ({ since }) => awayReport(ledger, since),
      'inbox.snooze'({ entry, minutes }) {
        const snoozedUntil = minutes > 0 ? ledger.now() + minutes * 60_000 : null;
        updateEntry(ledger, entryById(ledger, entry).id, { snoozedUntil, told: true });
      },
    },
    views: {
      inbox: {
        tables: [inbox, standings, runs, repos],
        read,
      },
    },
  };
}
