import { and, desc, eq, inArray, isNotNull, type SQL } from 'drizzle-orm';
import { partition, sortBy } from 'es-toolkit';
import type { AgentRow, AgentRun } from '../contract/agents.ts';
import type { Wait } from '../contract/governor.ts';
import { rightOf, roleData, type Mode } from '../contract/levels.ts';
import { itemRef } from '../contract/references.ts';
import { isBuiltInRole, roleNames } from '../contract/roles.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { isPaused } from '../ledger/flags.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { NO_PULSE, PULSE_COLUMNS } from '../ledger/pulse-columns.ts';
import type { Services } from '../services/services.ts';
import { backendHolds, pausedRoles } from '../store/tables/agents.ts';
import { pulses } from '../store/tables/conversation.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import type { ViewSources } from '../views/subject.ts';
import type { BackendWatch } from './backend-watch.ts';
import { openingLevel, scheduleInWords } from './role-schedule.ts';
import { describeRole } from './role-words.ts';

/** What the governor last decided. */
export interface Governing {
  latest(): { mode: { mode: Mode }; waits: Wait[] };
  onChange(listener: () => void): () => void;
}

const MOST_CLAIMS = 20;
const SUPERVISING = 'Watches every run for stalls, limits and spent budgets.';

function runsByRole({ db }: Ledger, where: SQL): Map<string, AgentRun[]> {
  const { id, title, state, why, createdAt, endedAt } = runs;
  const found = db
    .select({
      run: { id, title, state, why, createdAt, endedAt },
      role: runs.role,
      repo: repos.name,
      issue: items.number,
      pulse: PULSE_COLUMNS,
    })
    .from(runs)
    .innerJoin(repos, eq(repos.id, runs.repoId))
    .leftJoin(items, eq(items.id, runs.itemId))
    .leftJoin(pulses, eq(pulses.runId, runs.id))
    .where(where)
    .all();
  const byRole = new Map<string, AgentRun[]>();
  for (const { run, role, repo, issue, pulse } of sortBy(found, [({ run }) => run.createdAt])) {
    const item = issue === null ? null : itemRef(repo, issue);
    if (!byRole.has(role)) byRole.set(role, []);
    byRole.get(role)!.push({ ...run, repo, item, pulse: pulse ?? NO_PULSE });
  }
  return byRole;
}

/** The newest run that has ended. Only the live ones are passed over, so the index by role finds it at once. */
function lastRunId({ db }: Ledger, role: string): string[] {
  return db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.role, role), isNotNull(runs.endedAt)))
    .orderBy(desc(runs.createdAt))
    .limit(1)
    .all()
    .map(({ id }) => id);
}

export function agentRows(
  { ledger, backends }: Services,
  watch: BackendWatch,
  governing: Governing,
): AgentRow[] {
  const { mode, waits } = governing.latest();
  const settings = ledger.settings.current;
  const roles = roleNames(settings);
  const liveRuns = runsByRole(ledger, inArray(runs.state, LIVE_STATES));
  const lastIds = roles.flatMap((role) => lastRunId(ledger, role));
  const lastRuns = runsByRole(ledger, inArray(runs.id, lastIds));
  const pausedOnes = ledger.db.select().from(pausedRoles).all();
  const allPaused = isPaused(ledger.store);

  return roles.map((role) => {
    const own = settings.agents[role] ?? {};
    // Where every repository names one backend of its own, that is the one which does the work.
    const byRepo = settings.repos.map((repo) => backends.assign(role, repo));
    const isUnanimous = new Set(byRepo.map(({ id }) => id)).size === 1;
    const { id, model, effort } = isUnanimous ? byRepo[0]! : backends.assign(role);
    const label = backends.labelOf(id);
    const live = liveRuns.get(role) ?? [];
    const lastRun = lastRuns.get(role)?.[0] ?? null;
    const [queued, rest] = partition(live, ({ state }) => state === 'queued');
    const started = sortBy(rest, [({ state }) => state !== 'needs-you']);
    const paused = pausedOnes.some((one) => one.role === role);
    const backend = { label, state: watch.statusOf(id)?.state, hold: watch.holdOf(id) };
    const isCode = roleData(role)?.duty === 'code';
    const ownWaits = waits.filter((wait) => wait.role === role && wait.run === null);
    const [state, now] = isCode
      ? (['idle', SUPERVISING] as const)
      : describeRole({ started, queued, waits: ownWaits, paused, allPaused, backend });
    const actions = [...started.map((run) => run.pulse.activeAt ?? run.createdAt), lastRun?.endedAt ?? 0];
    const claims = [...started, ...queued].flatMap(({ item }) => item ?? []);
    return {
      id: role,
      about: own.about ?? roleData(role)?.about ?? '',
      builtIn: isBuiltInRole(role),
      promptEdited: isBuiltInRole(role) && own.prompt !== undefined,
      state,
      paused,
      right: rightOf(role, settings.level),
      opensAt: openingLevel(settings, role),
      backend: isCode ? null : { id, label },
      reposWithOwnBackend: byRepo.filter((other) => other.id !== id).length,
      model: isCode ? null : model,
      effort: isCode ? null : effort,
      schedule: scheduleInWords(settings, role, mode.mode),
      now,
      runs: started,
      queued: queued.length,
      actedAt: Math.max(...actions) || null,
      claims: claims.slice(0, MOST_CLAIMS),
      claimCount: claims.length,
      lastRun,
    };
  });
}

export function agentViews(
  services: Services,
  watch: BackendWatch,
  governing: Governing,
): Pick<ViewSources, 'agents' | 'backends'> {
  const { onChange } = watch;
  return {
    agents: {
      tables: [runs, pulses, pausedRoles, backendHolds, flags],
      onChange(listener) {
        const stops = [onChange(listener), governing.onChange(listener)];
        return () => stops.forEach((stop) => stop());
      },
      read: () => ({ rows: agentRows(services, watch, governing), meta: null }),
    },
    backends: { tables: [backendHolds], onChange, read: () => ({ rows: watch.rows(), meta: null }) },
  };
}
