import { desc, eq } from 'drizzle-orm';
import type { CadenceRow, GovernorStatus, Wait } from '../contract/governor.ts';
import { MODES, rightOf, ROLE_DATA, roleData, SURVEY_ROLES } from '../contract/levels.ts';
import type { Settings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { cadenceKey, queueCadence, surveyCadence, thresholdsOf } from '../policy/cadence.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import type { Governor } from './governor.ts';

const STARTS_SHOWN = 20;
const WAITS_SHOWN = 200;

export function cadenceRows(settings: Settings): CadenceRow[] {
  const { level } = settings;
  const roles = Object.keys(ROLE_DATA);
  const row = (role: string, duty: CadenceRow['duty']): CadenceRow => {
    const key = cadenceKey(role, duty);
    const cadences = MODES.map((mode) => [
      mode,
      duty === 'queue' ? queueCadence(settings, role, mode) : surveyCadence(settings, role, level, mode),
    ]);
    return {
      role,
      duty,
      key,
      right: rightOf(role, level),
      cadences: Object.fromEntries(cadences) as CadenceRow['cadences'],
      edited: Object.keys(settings.agents[role]?.[key] ?? {}).length > 0,
      repos: settings.repos
        .filter(({ surveys }) => duty === 'survey' && surveys.includes(role))
        .map(({ name }) => name),
    };
  };
  return [
    ...roles.filter((role) => roleData(role)!.duty === 'queue').map((role) => row(role, 'queue')),
    ...SURVEY_ROLES.map((role) => row(role, 'survey')),
  ];
}

export function governorStatus({ db }: Ledger, governor: Governor): GovernorStatus {
  const { state, decision } = governor.consider();
  const { settings, actionable, budgets, windows, laptop } = state;
  return {
    mode: decision.mode.mode,
    modeSince: decision.mode.since,
    actionable,
    thresholds: thresholdsOf(settings),
    slots: { used: decision.slotsUsed, total: settings.limits.agents },
    nextWakeAt: decision.nextWakeAt,
    waits: decision.waits.slice(0, WAITS_SHOWN),
    starts: db
      .select({
        run: runs.id,
        repo: repos.name,
        role: runs.role,
        title: runs.title,
        why: runs.startReason,
        at: runs.createdAt,
      })
      .from(runs)
      .innerJoin(repos, eq(repos.id, runs.repoId))
      .orderBy(desc(runs.createdAt))
      .limit(STARTS_SHOWN)
      .all(),
    cadences: cadenceRows(settings),
    budgets,
    windows,
    laptop,
  };
}

export function governorView(ledger: Ledger, governor: Governor): Pick<ViewSources, 'governor' | 'waitEnd'> {
  function onChange(listener: () => void): () => void {
    governor.changes.on('decided', listener);
    return () => void governor.changes.off('decided', listener);
  }
  // Every queued run on the screen listens, and they share one reading of each decision.
  let waits: Wait[] | null = null;
  governor.changes.setMaxListeners(0);
  onChange(() => (waits = null));

  return {
    governor: { tables: [], onChange, read: () => ({ rows: [], meta: governorStatus(ledger, governor) }) },
    waitEnd: {
      tables: [],
      onChange,
      read({ run }) {
        waits ??= governor.consider().decision.waits;
        return { rows: [], meta: { until: waits.find((wait) => wait.run === run)?.until ?? null } };
      },
    },
  };
}
