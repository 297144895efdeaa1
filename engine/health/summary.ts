import { count, eq } from 'drizzle-orm';
import type { Summary } from '../contract/app.ts';
import { LOCAL_FORGE } from '../contract/settings.ts';
import { countByBand, IS_SKEPS_MERGE, PLACES } from '../ledger/counts.ts';
import { isPaused, readFlag } from '../ledger/flags.ts';
import { countInbox } from '../ledger/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import type { ViewSources } from '../views/subject.ts';

export function readSummary(ledger: Ledger): Summary {
  const { db, settings } = ledger;
  const total = count();
  const mode = readFlag(ledger.store, 'mode');
  const active = db.select().from(repos).where(eq(repos.active, true)).all();
  // The local forge is never out of date, and a repository that has never been read makes the age unknown.
  const reads = active.filter(({ forge }) => forge !== LOCAL_FORGE).map(({ syncedAt }) => syncedAt);
  const runTotals: Summary['runs'] = {
    queued: 0,
    working: 0,
    'needs-you': 0,
    done: 0,
    failed: 0,
    stopped: 0,
  };
  for (const group of db.select({ state: runs.state, total }).from(runs).groupBy(runs.state).all()) {
    runTotals[group.state] = group.total;
  }
  return {
    level: settings.current.level,
    mode: mode ? (JSON.parse(mode) as Pick<Summary, 'mode'>).mode : 'idle',
    paused: isPaused(ledger.store),
    repos: active.length,
    items: countByBand(ledger),
    runs: runTotals,
    inbox: countInbox(ledger.store),
    agentLimit: settings.current.limits.agents,
    merged: db.select({ total }).from(items).where(IS_SKEPS_MERGE).get()!.total,
    syncedAt: reads.length > 0 && reads.every((at) => at !== null) ? Math.min(...reads) : null,
    remoteRepos: reads.length,
    reposWithProblems: active.filter(({ problem }) => problem !== null).length,
    settingsProblem: settings.problem,
    settingsFile: settings.path,
  };
}

export function summaryView(ledger: Ledger): Pick<ViewSources, 'summary'> {
  return {
    summary: {
      tables: [repos, PLACES, runs, flags, inbox],
      read: () => ({ rows: [], meta: readSummary(ledger) }),
    },
  };
}
