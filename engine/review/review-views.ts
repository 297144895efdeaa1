import type { Ledger } from '../ledger/ledger.ts';
import { findItemByRef, findRepo, pullsOfRun } from '../ledger/lookup.ts';
import { objector } from '../policy/clearance.ts';
import { isTrustedBump, latestVerdicts } from '../policy/reviews.ts';
import { agentReviews } from '../store/tables/findings.ts';
import { marks } from '../store/tables/governor.ts';
import { items, links, standings } from '../store/tables/items.ts';
import { heads, opinions, trials } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import { runs, verifications } from '../store/tables/runs.ts';
import type { ViewSources } from '../views/subject.ts';
import { countColumns, pullsThatAre } from './board.ts';
import { pullDetail } from './evidence.ts';
import { byTurn } from './queue-order.ts';
import { placesOf, reviewRows, type Place } from './queue-rows.ts';

const ORDER_TABLES = [items, standings, heads, marks, links, repos];
const QUEUE_TABLES = [...ORDER_TABLES, runs, opinions];

/** These are approved with no look at their diffs, so any doubt keeps one out. */
function isBumpToApprove(ledger: Ledger, { id, isBump, column }: Place): boolean {
  if (!isBump || column === 'approved') return false;
  const facts = ledger.facts.factsOf(id);
  const { item, work, defaultBranch } = facts;
  const isKeptBack = Boolean(item.head?.rejectedAt ?? item.head?.heldBack);
  const isOpposed =
    objector(item) !== undefined || latestVerdicts(facts).some(({ verdict }) => verdict !== 'approve');
  return isTrustedBump(item, work) && item.pull?.baseRef === defaultBranch && !isKeptBack && !isOpposed;
}

/** An issue stands for Skep's pull request for it, also after that has ended. */
function pullIdOf(ledger: Ledger, itemId: number): number | undefined {
  const { pull, run } = ledger.facts.factsOf(itemId);
  return pull?.id ?? (run ? pullsOfRun(ledger, run.id).at(-1)?.id : undefined);
}

export function reviewViews(ledger: Ledger): Pick<ViewSources, 'pull' | 'reviewQueue' | 'reviewCounts'> {
  // The board asks once for each column, and scrolling asks again.
  const queue = ledger.store.cached(ORDER_TABLES, () =>
    placesOf(ledger, pullsThatAre(ledger, 'open')).sort(byTurn),
  );
  const ended = ledger.store.cached(ORDER_TABLES, (_hour: number) =>
    placesOf(ledger, pullsThatAre(ledger, 'ended')),
  );
  const approvable = ledger.store.cached(
    QUEUE_TABLES,
    (_settings: object) => new Set(queue().filter((place) => isBumpToApprove(ledger, place))),
  );
  const idOf = (repo?: string): number | undefined =>
    repo === undefined ? undefined : (findRepo(ledger, repo)?.id ?? 0);
  return {
    pull: {
      tables: [items, heads, opinions, runs, agentReviews, verifications, trials],
      read({ item: ref }) {
        const item = findItemByRef(ledger, ref);
        const pull = item && pullIdOf(ledger, item.id);
        return { rows: [], meta: pull ? pullDetail(ledger, pull) : null };
      },
    },
    reviewQueue: {
      tables: QUEUE_TABLES,
      read({ column, repo, bumps, offset, limit }) {
        const repoId = idOf(repo);
        const hasEnded = column === 'merged' || column === 'abandoned';
        const all = [...queue(), ...(hasEnded ? ended(Math.floor(ledger.now() / 3_600_000)) : [])].filter(
          (place) => repoId === undefined || place.repoId === repoId,
        );
        const toApprove = approvable(ledger.settings.current);
        const places = all.filter(
          (place) => (!column || place.column === column) && (!bumps || toApprove.has(place)),
        );
        return {
          rows: reviewRows(ledger, places.slice(offset, offset + limit)),
          meta: { total: places.length, bumps: all.filter((place) => toApprove.has(place)).length },
        };
      },
    },
    reviewCounts: {
      tables: [standings, repos],
      read: ({ repo }) => ({ rows: [], meta: countColumns(ledger, idOf(repo)) }),
    },
  };
}
