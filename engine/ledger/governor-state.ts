import { and, count, desc, eq, exists, inArray, isNotNull, isNull, sql } from 'drizzle-orm';
import { once } from 'es-toolkit';
import type { Laptop } from '../contract/governor.ts';
import { itemRef } from '../contract/references.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { LOCAL_FORGE, type Role } from '../contract/settings.ts';
import type { ModeState } from '../policy/cadence.ts';
import type { Candidate, GovernorState, LiveRun, RepoState } from '../policy/governor/state.ts';
import { pathsNamedIn } from '../policy/leases.ts';
import { surveyingRole } from '../policy/surveys.ts';
import { backendHolds, pausedRoles, scheduleTicks } from '../store/tables/agents.ts';
import { pulses } from '../store/tables/conversation.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { attempts, runs } from '../store/tables/runs.ts';
import { isPaused, readFlag } from './flags.ts';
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
const PAGE = 10;
const value = sql.placeholder;

/** The governor reads all this after every change, so its queries are prepared once. */
export function createStateReader(ledger: Ledger): (outside: Outside) => GovernorState {
  const { db, store } = ledger;
  const unasked = eq(runs.authority, 'level');
  const liveRuns = db
    .select({
      run: runs,
      pulse: { tokens: pulses.tokens, cost: pulses.cost, workedMs: pulses.workedMs },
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
    .where(and(unasked, eq(runs.repoId, value('repoId'))))
    .orderBy(desc(runs.createdAt))
    .limit(ROW_OF_FAILURES)
    .prepare();
  const lastTake = db
    .select({ at: runs.createdAt })
    .from(runs)
    .where(and(unasked, eq(runs.role, value('role')), isNotNull(runs.itemId)))
    .orderBy(desc(runs.createdAt))
    .prepare();
  const nextLane = db
    .select({ lane: standings.lane })
    .from(standings)
    .where(and(eq(standings.repoId, value('repoId')), sql`${standings.lane} > ${value('after')}`))
    .orderBy(standings.lane)
    .prepare();
  const candidatePage = db
    .select({
      itemId: standings.id,
      priority: standings.priority,
      createdAt: standings.openedAt,
      repo: repos.name,
      number: items.number,
      title: items.title,
      body: items.body,
    })
    .from(standings)
    .innerJoin(items, eq(items.id, standings.id))
    .innerJoin(repos, eq(repos.id, standings.repoId))
    .where(and(eq(standings.repoId, value('repoId')), eq(standings.lane, value('role'))))
    .orderBy(standings.priority, standings.openedAt, standings.id)
    .limit(value('limit'))
    .offset(value('offset'))
    .prepare();
  const actionable = db
    .select({ total: count() })
    .from(standings)
    .where(
      and(
        inArray(standings.repoId, db.select({ id: repos.id }).from(repos).where(eq(repos.active, true))),
        eq(standings.pile, 'actionable'),
      ),
    )
    .prepare();
  const ticks = db.select().from(scheduleTicks).prepare();
  const holds = db.select().from(backendHolds).prepare();
  const roles = db.select().from(pausedRoles).prepare();

  function* candidates(repoId: number, role: Role): Generator<Candidate> {
    for (let offset = 0, limit = 1; ; offset += limit, limit = Math.max(PAGE, offset)) {
      const page = candidatePage.all({ repoId, role, offset, limit });
      for (const { repo, number, title, body, ...row } of page)
        yield { ...row, role, ref: itemRef(repo, number), paths: pathsNamedIn(`${title}\n${body}`) };
      if (page.length < limit) return;
    }
  }

  /** One step in the index for each lane, however many issues it holds. */
  function lanesOf(repoId: number, after: string = ''): Role[] {
    const lane = nextLane.get({ repoId, after })?.lane;
    return lane ? [lane, ...lanesOf(repoId, lane)] : [];
  }

  function repoStates(): RepoState[] {
    const surveyed = ticks.all();
    return activeRepos.all().flatMap(({ repo, paused }) => {
      const settings = findRepoSettings(ledger, repo);
      if (!settings) return [];
      const latest = latestRuns.all({ repoId: repo.id });
      const isFailing = latest.length === ROW_OF_FAILURES && latest.every(({ state }) => state === 'failed');
      const lanes = lanesOf(repo.id);
      const pulls = lanes.length + settings.surveys.length > 0 ? ownPulls.all({ repoId: repo.id }) : [];
      return {
        id: repo.id,
        name: repo.name,
        settings,
        level: settings.level ?? ledger.settings.current.level,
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

  return ({ laptop, labelOf, unready }) => {
    const now = ledger.now();
    const clock = new Date(now);
    const { current: settings, loaded } = ledger.settings;
    const held = holds.all().filter(({ until }) => until === null || until > now);
    return {
      now,
      minuteOfDay: clock.getHours() * 60 + clock.getMinutes(),
      settings,
      settingsLoaded: loaded,
      paused: isPaused(store),
      pausedRoles: roles.all().map(({ role }) => role),
      laptop,
      mode: JSON.parse(readFlag(store, 'mode') ?? '{"mode":"idle","since":0}') as ModeState,
      actionable: actionable.get()!.total,
      repos: loaded ? repoStates() : [],
      runs: live(),
      budgets: budgetStandings(ledger),
      windows: windowStandings(ledger),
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
