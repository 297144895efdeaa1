import { and, eq, gt, inArray, or, sql } from 'drizzle-orm';
import { LIVE_STATES } from '../contract/runs.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { CONFLICT_PATIENCE_MS } from '../policy/faults.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

const IN_FLIGHT_MS = 12_000;
export const IN_DOUBT_MS = 3_000;
/** Some checks never finish, such as one that waits for a signature. */
const STUCK_AFTER_MS = 2 * 60 * 60_000;
const BATTERY_FACTOR = 3;
const LONGEST_BACKOFF_MS = 5 * 60_000;

export interface Conditions {
  pollMs: number;
  inFlight: boolean;
  onBattery: boolean;
  failures: number;
}

/** From the start of one pass to the start of the next. */
export function intervalFor({ pollMs, inFlight, onBattery, failures }: Conditions): number {
  const usual = (inFlight ? Math.min(pollMs, IN_FLIGHT_MS) : pollMs) * (onBattery ? BATTERY_FACTOR : 1);
  return Math.max(usual, Math.min(usual * 2 ** Math.min(Math.max(failures - 1, 0), 3), LONGEST_BACKOFF_MS));
}

/** The repositories with a live run, a pending check or a merge under way. */
export function reposInFlight({ db, now }: Ledger): Set<number> {
  const lately = now() - STUCK_AFTER_MS;
  const live = db.select({ repoId: runs.repoId }).from(runs).where(inArray(runs.state, LIVE_STATES));
  const pulls = db
    .select({ repoId: items.repoId })
    .from(repos)
    .crossJoin(items)
    .innerJoin(standings, eq(standings.id, items.id))
    .where(
      and(
        and(eq(items.repoId, repos.id), eq(items.state, 'open'), eq(items.kind, 'pr')),
        or(gt(standings.since, lately), gt(items.updatedAt, lately)),
        or(
          inArray(standings.stage, ['checking', 'merging']),
          sql`instr(${items.checks}, '"state":"pending"')`,
        ),
      ),
    );
  return new Set([...live.all(), ...pulls.all()].map(({ repoId }) => repoId));
}

/** Gitea calls a pull request unmergeable while it checks it, as after each merge. Left unread, that costs a trial merge. */
export function reposInDoubt({ db, now }: Ledger): Set<number> {
  const doubted = db
    .select({ repoId: items.repoId })
    .from(repos)
    .crossJoin(items)
    .where(
      and(
        and(eq(items.repoId, repos.id), eq(items.state, 'open'), eq(items.kind, 'pr')),
        gt(items.unmergeableSince, now() - CONFLICT_PATIENCE_MS),
      ),
    );
  return new Set(doubted.all().map(({ repoId }) => repoId));
}
