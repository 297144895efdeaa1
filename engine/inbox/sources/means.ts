import { and, count, eq, isNotNull, type SQL } from 'drizzle-orm';
import type { Ledger } from '../../ledger/ledger.ts';
import { findRepo } from '../../ledger/lookup.ts';
import { budgetStandings } from '../../ledger/spending.ts';
import { limitInWords } from '../../policy/budget.ts';
import type { Need } from '../../policy/inbox-entry.ts';
import type { Services } from '../../services/services.ts';
import { backendHolds } from '../../store/tables/agents.ts';
import { standings } from '../../store/tables/items.ts';
import { runs } from '../../store/tables/runs.ts';
import { usageHours } from '../../store/tables/usage.ts';
import type { Source } from '../source.ts';

/** The backends on which the governor would start work, if anything could start on them. */
export interface Readiness {
  unready(): { backend: string; problem: string; isFresh: boolean }[] | null;
  onChange(listener: () => void): () => void;
}

function queuedRuns({ db }: Ledger, among?: SQL): number {
  return db
    .select({ total: count() })
    .from(runs)
    .where(and(eq(runs.state, 'queued'), among))
    .get()!.total;
}

function issuesInLine({ db }: Ledger, among?: SQL): number {
  return db
    .select({ total: count() })
    .from(standings)
    .where(and(isNotNull(standings.lane), among))
    .get()!.total;
}

/** One entry for the backend, however many runs wait for it. A limit ends by itself and needs nobody. */
export function refusedSignIns({ ledger, backends }: Services): Source {
  return {
    tables: [backendHolds, runs],
    find: () =>
      ledger.db
        .select()
        .from(backendHolds)
        .where(eq(backendHolds.cause, 'signed-out'))
        .all()
        .map(({ backend, since }) => ({
          id: backend,
          kind: 'login',
          cause: String(since),
          title: `Sign in to ${backends.labelOf(backend)}`,
          why: 'Its sign-in or key was refused. Its runs wait, and keep their work.',
          unblocks: queuedRuns(ledger, eq(runs.backend, backend)),
          destination: { section: 'agents', tab: 'clis' },
        })),
  };
}

export function unreadyBackends({ ledger, backends }: Services, readiness: Readiness): Source {
  return {
    tables: [],
    onChange: readiness.onChange,
    find: () =>
      // A sleep or a pause lets a look grow old although the work still waits.
      readiness
        .unready()
        ?.filter(({ isFresh }) => isFresh || issuesInLine(ledger) > 0)
        .map(({ backend, problem }) => ({
          id: backend,
          kind: 'login',
          cause: problem,
          title: `${backends.labelOf(backend)} cannot start`,
          why: problem,
          unblocks: issuesInLine(ledger),
          destination: { section: 'agents', tab: 'clis' },
        })) ?? null,
  };
}

/** The warning and the hard stop, each once a period for Skep and for each repository that has a budget. */
export function budgets(ledger: Ledger): Source {
  function heldUp(repoId: number | undefined): number {
    return repoId === undefined
      ? queuedRuns(ledger) + issuesInLine(ledger)
      : queuedRuns(ledger, eq(runs.repoId, repoId)) + issuesInLine(ledger, eq(standings.repoId, repoId));
  }
  return {
    tables: [usageHours],
    find: () =>
      budgetStandings(ledger)
        .filter(({ state }) => state !== 'ok')
        .map(({ repo, used, limit, share, state, resetsAt }): Need => {
          const { period } = ledger.settings.current.budget;
          const allowance = `${limitInWords(used, limit)} a ${period}`;
          const repoId = repo === null ? undefined : findRepo(ledger, repo)!.id;
          return {
            id: repo ?? '',
            kind: 'budget',
            repoId: repoId ?? null,
            cause: `${state} ${resetsAt}`,
            title: `Budget ${state === 'spent' ? 'spent' : 'running low'}${repo ? `: ${repo}` : ''}`,
            why:
              state === 'spent'
                ? `The limit of ${allowance} is reached. Runs keep their work, and wait until the next ${period} or until you raise it.`
                : `${Math.floor(share * 100)}% of ${allowance} is used. Agents stop at 100%.`,
            unblocks: state === 'spent' ? heldUp(repoId) : 0,
            destination: { section: 'governor', tab: 'budget' },
          };
        }),
  };
}
