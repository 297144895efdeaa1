import { sql } from 'drizzle-orm';
import { compact, groupBy, orderBy, sumBy } from 'es-toolkit';
import {
  LEAST_MERGED,
  type ModelRecord,
  type ModelRow,
  type RankWindow,
  type Routing,
} from '../contract/cost.ts';
import { BUILT_IN_BACKENDS, type Settings } from '../contract/settings.ts';
import { assignmentOf } from '../policy/assignment.ts';
import { modelScore, normalModelName } from '../policy/model-score.ts';
import type { Ledger } from './ledger.ts';

const DAY_MS = 86_400_000;
const WINDOW_MS: Record<RankWindow, number> = { week: 7 * DAY_MS, month: 30 * DAY_MS, all: Infinity };
/** The governor asks on every wake, and ranks move slowly. */
const FAVOURITE_MS = 60_000;

type Tally = ModelRecord & { backend: string; model: string | null };

/** A pull request falls in the window with the run that wrote it, so that every column is about the same work. */
function tallies({ db, now }: Ledger, window: RankWindow, repoId: number | null): Tally[] {
  const from = Math.max(0, now() - WINDOW_MS[window]);
  return db.all<Tally>(sql`
    select r.backend, coalesce(p.model, r.model) as model,
      count(*) filter (where i.state = 'merged') as merged,
      count(*) filter (where i.state = 'open') as open,
      count(*) filter (where i.state = 'closed') as closed,
      count(*) filter (where i.state = 'merged' and r.reworks = 0) as firstPass,
      count(distinct r.rowid) filter (where r.state in ('done', 'failed')) as runs,
      count(distinct r.rowid) filter (where r.state = 'failed') as failed,
      count(*) filter (where r.state = 'done' and i.state is null) as noShip
    from runs r
    left join pulses p on p.run_id = r.id
    left join items i on i.run_id = r.id
    where r.created_at >= ${from} and r.outcome = 'change'
      and (i.state is not null or r.state in ('done', 'failed'))
      ${repoId === null ? sql`` : sql`and r.repo_id = ${repoId}`}
    group by 1, 2`);
}

const pullsOf = ({ merged, open, closed }: ModelRecord): number => merged + open + closed;

function rowOf(id: string, parts: Tally[]): ModelRow {
  const sum = (field: keyof ModelRecord): number => sumBy(parts, (part) => part[field]);
  const record = {
    merged: sum('merged'),
    open: sum('open'),
    closed: sum('closed'),
    firstPass: sum('firstPass'),
    runs: sum('runs'),
    failed: sum('failed'),
    noShip: sum('noShip'),
  };
  const sources = orderBy(parts, ['merged', pullsOf], ['desc']).map((part) => ({
    backend: part.backend,
    model: part.model,
    pulls: pullsOf(part),
  }));
  const score = id && record.merged >= LEAST_MERGED ? modelScore(record) : null;
  return { id, ...record, rank: null, score, sources };
}

/** Ranked models first, then the others by their pull requests, then work whose model is not known. */
export function modelRanks(ledger: Ledger, window: RankWindow, repoId: number | null = null): ModelRow[] {
  // The prefix keeps a name such as `constructor` from meeting the object's own.
  const byName = groupBy(tallies(ledger, window, repoId), ({ model }) => `=${normalModelName(model ?? '')}`);
  const rows = Object.entries(byName).map(([key, parts]) => rowOf(key.slice(1), parts));
  const criteria = [({ id }: ModelRow) => id !== '', ({ score }: ModelRow) => score ?? -1, pullsOf];
  return orderBy(rows, criteria, ['desc']).map((row, index) => ({
    ...row,
    rank: row.score === null ? null : index + 1,
  }));
}

/** The owner's spelling may carry a provider or a variant that the CLI leaves out when it reports. */
function configuredName(settings: Settings, backend: string, id: string): string | undefined {
  const own = settings.backends[backend] ?? BUILT_IN_BACKENDS[backend]!;
  const ofRoles = Object.keys(settings.agents).map(
    (role) => assignmentOf(settings, role, undefined, backend).model,
  );
  return compact([...ofRoles, 'model' in own && own.model]).find((name) => normalModelName(name) === id);
}

const recentRanks = new WeakMap<Ledger['store'], { at: number; rows: ModelRow[] }>();

/** The best-ranked model on a backend that the settings still have. Null until a model has earned a rank. */
export function favouriteModel(ledger: Ledger): Routing['favourite'] {
  let recent = recentRanks.get(ledger.store);
  if (!recent || Math.abs(ledger.now() - recent.at) >= FAVOURITE_MS) {
    recent = { at: ledger.now(), rows: modelRanks(ledger, 'month') };
    recentRanks.set(ledger.store, recent);
  }
  const settings = ledger.settings.current;
  const backends = { ...BUILT_IN_BACKENDS, ...settings.backends };
  for (const { id, score, sources } of recent.rows) {
    const { backend, model } = sources.find((source) => Object.hasOwn(backends, source.backend)) ?? {};
    if (score && backend && model) return { backend, model: configuredName(settings, backend, id) ?? model };
  }
  return null;
}
