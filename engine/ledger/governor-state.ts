import { and, desc, eq, exists, inArray, isNotNull, isNull, min, ne, sql } from 'drizzle-orm';
import { once } from 'es-toolkit';
import type { Laptop } from '../contract/governor.ts';
import { itemRef } from '../contract/references.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { LOCAL_FORGE, type Settings } from '../contract/settings.ts';
import { periodOf } from '../policy/budget.ts';
import type { ModeState } from '../policy/cadence.ts';
import type { GovernorState, LiveRun, RepoState } from '../policy/governor/state.ts';
import { surveyingRole } from '../policy/surveys.ts';
import { backendHolds, pausedRoles, scheduleTicks } from '../store/tables/agents.ts';
import { pulses } from '../store/tables/conversation.ts';
import { pausedRepos, usageWindows } from '../store/tables/governor.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { attempts, runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import { usage, usageHours } from '../store/tables/usage.ts';
import { isPaused, readFlag } from './flags.ts';
import { createQueueReader } from './governor-queue.ts';
import type { Ledger } from './ledger.ts';
import { findRepoSettings } from './lookup.ts';
import { favouriteModel } from './model-ranks.ts';
import { budgetStandings, windowStandings } from './spending.ts';

/** What the store does not know. */
export interface Outside {
  laptop: Laptop;
  labelOf(backend: string): string;
  unready(backend: string): string | null;
}

/** This many unattended failures in a row have a common cause, most likely. It is more than one issue can have. */
const ROW_OF_FAILURES = 6;
const value = sql.placeholder;

/** The governor reads all this after every change, so its queries are prepared once, and what has not changed is not read again. */
export function createStateReader(ledger: Ledger): (outside: Outside) => GovernorState {
  const { db, store } = ledger;
  const unasked = eq(runs.authority, 'level');
  const liveRuns = db
    .select({
      run: runs,
      // Drizzle takes a joined group for absent if its first column is null, as `tokens` is with no usage reported.
      pulse: { workedMs: pulses.workedMs, tokens: pulses.tokens, cost: pulses.cost },
      repo: repos.name,
      number: items.number,
      isOpen: exists(
        db
          .select({ marker: attempts.marker })
          .from(attempts)
          .where(and(eq(attempts.runId, runs.id), isNull(attempts.endedAt))),
      ),
    })
    .from(runs)
    .innerJoin(repos, eq(repos.id, runs.repoId))
    .leftJoin(pulses, eq(pulses.runId, runs.id))
    .leftJoin(items, eq(items.id, runs.itemId))
    .where(inArray(runs.state, LIVE_STATES))
    .orderBy(runs.createdAt)
    .prepare();
  const activeRepos = db
    .select({ repo: repos, paused: pausedRepos.repoId })
    .from(repos)
    .leftJoin(pausedRepos, eq(pausedRepos.repoId, repos.id))
    .where(eq(repos.active, true))
    .prepare();
  const ownPulls = db
    .select({ repoId: items.repoId, number: items.number, runId: runs.id, paths: runs.paths })
    .from(items)
    .crossJoin(runs)
    .where(
      and(
        isNotNull(items.runId),
        eq(runs.id, items.runId),
        eq(items.repoId, value('repoId')),
        eq(items.state, 'open'),
        eq(items.kind, 'pr'),
      ),
    )
    .prepare();
  const latestRuns = db
    .select({ state: runs.state, createdAt: runs.createdAt, endedAt: runs.endedAt })
    .from(runs)
    .where(and(unasked, eq(runs.repoId, value('repoId')), ne(runs.outcome, 'review')))
    .orderBy(desc(runs.createdAt))
    .limit(ROW_OF_FAILURES)
    .prepare();
  const lastTake = db
    .select({ at: runs.createdAt })
    .from(runs)
    .where(and(unasked, eq(runs.role, value('role')), isNotNull(runs.itemId)))
    .orderBy(desc(runs.createdAt))
    .prepare();
  const firstRun = db
    .select({ at: min(runs.createdAt) })
    .from(runs)
    .prepare();
  const ticks = db.select().from(scheduleTicks).prepare();
  const holds = db.select().from(backendHolds).prepare();
  const roles = db.select().from(pausedRoles).prepare();

  const readQueue = createQueueReader(ledger);

  function repoStates({ level }: Settings): RepoState[] {
    const queue = readQueue();
    const surveyed = ticks.all();
    return activeRepos.all().flatMap(({ repo, paused }) => {
      const settings = findRepoSettings(ledger, repo);
      if (!settings) return [];
      const latest = latestRuns.all({ repoId: repo.id });
      const isFailing = latest.length === ROW_OF_FAILURES && latest.every(({ state }) => state === 'failed');
      const lanes = queue.lanesOf(repo.id);
      const pulls = lanes.length + settings.surveys.length > 0 ? ownPulls.all({ repoId: repo.id }) : [];
      return {
        id: repo.id,
        name: repo.name,
        settings,
        level: settings.level ?? level,
        paused: paused !== null,
        problem: repo.problem,
        syncedAt: repo.forge === LOCAL_FORGE ? Infinity : (repo.syncedAt ?? 0),
        lastStartAt: latest[0]?.createdAt ?? 0,
        failingSince: isFailing ? Math.max(...latest.map(({ endedAt }) => endedAt ?? 0)) : null,
        pulls: pulls.map(({ number, runId, paths }) => ({ ref: itemRef(repo.name, number), runId, paths })),
        lanes,
        surveyedAt: Object.fromEntries(
          surveyed
            .filter(({ repoId }) => repoId === repo.id)
            .map(({ recipe, at }) => [surveyingRole(recipe) ?? '', at]),
        ),
      };
    });
  }

  function live(): LiveRun[] {
    return liveRuns.all().map(({ run, pulse, repo, number, isOpen }) => ({
      ...run,
      item: number === null ? null : itemRef(repo, number),
      isSurvey: surveyingRole(run.recipe) !== null,
      agentOpen: Boolean(isOpen) && !run.parked,
      used: {
        tokens: (pulse?.tokens ?? 0) - (run.renewedAt?.tokens ?? 0),
        dollars: (pulse?.cost ?? 0) - (run.renewedAt?.dollars ?? 0),
        ms: (pulse?.workedMs ?? 0) - (run.renewedAt?.ms ?? 0),
      },
    }));
  }

  const readRepos = store.cached([repos, pausedRepos, scheduleTicks, runs, items, standings], repoStates);
  const readBudgets = store.cached<[Settings, periodStart: number], GovernorState['budgets']>(
    [usage, usageHours, repos],
    () => budgetStandings(ledger),
  );
  const readWindows = store.cached([usageWindows], () => windowStandings(ledger));
  const readFlags = store.cached([flags], () => ({
    paused: isPaused(store),
    mode: JSON.parse(readFlag(store, 'mode') ?? '{"mode":"idle","since":0}') as ModeState,
  }));

  return ({ laptop, labelOf, unready }) => {
    const now = ledger.now();
    const clock = new Date(now);
    const { current: settings, loaded } = ledger.settings;
    const held = holds.all().filter(({ until }) => until === null || until > now);
    const { actionable, candidates } = readQueue();
    return {
      now,
      minuteOfDay: clock.getHours() * 60 + clock.getMinutes(),
      settings,
      settingsLoaded: loaded,
      ...readFlags(),
      pausedRoles: roles.all().map(({ role }) => role),
      laptop,
      actionable,
      firstRunAt: firstRun.get()!.at,
      repos: loaded ? readRepos(settings) : [],
      runs: live(),
      budgets: readBudgets(settings, periodOf(settings.budget.period, now).start),
      windows: readWindows().filter(({ resetsAt }) => resetsAt > now),
      backend: (id) => ({
        label: labelOf(id),
        hold: held.find(({ backend }) => backend === id) ?? null,
        unready: unready(id),
      }),
      lastTakeAt: (role) => lastTake.get({ role })?.at ?? 0,
      candidates,
      favourite: once(() => (settings.governor.route_to_best_model ? favouriteModel(ledger) : null)),
    };
  };
}
