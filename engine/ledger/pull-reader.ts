import { and, desc, eq, sql } from 'drizzle-orm';
import type { Perspective } from '../contract/review.ts';
import type { Entry, HeadFacts, ItemFacts } from '../policy/facts.ts';
import { isLive } from '../policy/obstacles.ts';
import type { WorkRules } from '../policy/work-rules.ts';
import type { Store } from '../store/store.ts';
import { agentReviews } from '../store/tables/findings.ts';
import { items } from '../store/tables/items.ts';
import { bases, heads } from '../store/tables/merging.ts';
import { runs } from '../store/tables/runs.ts';
import { RUN_COLUMNS } from './run-columns.ts';

const value = sql.placeholder;

export interface PullReader {
  headOf(itemId: number, pull: Entry['pull'], work: WorkRules): HeadFacts | null;
  /** Of the last commit that the sentinel read. */
  wasApproved(itemId: number): boolean;
  aroundOf(
    pull: (Entry & { repoId: number; runId: string | null }) | null,
  ): Pick<ItemFacts, 'reviews' | 'base' | 'adopter'>;
  /** The person's pull request that this one of Skep's carries on. */
  adoptedIn(itemId: number): number[];
}

/** What Skep itself has found and decided about a pull request's present head. */
export function createPullReader({ db }: Store): PullReader {
  const head = db
    .select()
    .from(heads)
    .where(and(eq(heads.itemId, value('itemId')), eq(heads.sha, value('sha'))))
    .prepare();
  const lastHead = db
    .select({ approvedAt: heads.approvedAt })
    .from(heads)
    .where(eq(heads.itemId, value('itemId')))
    .orderBy(desc(heads.at))
    .prepare();
  const base = db
    .select()
    .from(bases)
    .where(and(eq(bases.repoId, value('repoId')), eq(bases.branch, value('branch'))))
    .prepare();
  const reviewRuns = db
    .select({ ...RUN_COLUMNS, perspective: runs.perspective })
    .from(runs)
    .where(
      and(
        eq(runs.itemId, value('itemId')),
        eq(runs.outcome, 'review'),
        eq(runs.headSha, value('sha')),
        eq(runs.baseBranch, value('branch')),
      ),
    )
    .orderBy(runs.createdAt)
    .prepare();
  const lastVerdict = db
    .select({ verdict: agentReviews.verdict })
    .from(agentReviews)
    .where(eq(agentReviews.runId, value('id')))
    .orderBy(desc(agentReviews.id))
    .prepare();
  const adopters = db
    .select({ run: runs.id, state: runs.state, pull: items.state })
    .from(runs)
    .leftJoin(items, eq(items.runId, runs.id))
    .where(eq(runs.adopts, value('itemId')))
    .prepare();
  const adopted = db
    .select({ id: runs.adopts })
    .from(items)
    .innerJoin(runs, eq(runs.id, items.runId))
    .where(eq(items.id, value('itemId')))
    .prepare();

  function adopterOf(itemId: number): ItemFacts['adopter'] {
    const found = adopters
      .all({ itemId })
      .find(({ state, pull }) => isLive(state) || (pull ?? 'closed') !== 'closed');
    return found ? { run: found.run, isMerged: found.pull === 'merged' } : null;
  }

  return {
    adoptedIn: (itemId) => adopted.all({ itemId }).flatMap(({ id }) => id ?? []),

    headOf(itemId, pull, work) {
      const row = pull && head.get({ itemId, sha: pull.headSha });
      // Under other rules, or against another branch, it is another change.
      if (!row || row.readWith !== work.sentinelKey || row.baseRef !== pull.baseRef) return null;
      return {
        ...row,
        originAt: row.origin === row.sha ? row.at : head.get({ itemId, sha: row.origin })!.at,
      };
    },

    wasApproved: (itemId) => Boolean(lastHead.get({ itemId })?.approvedAt),

    aroundOf(entry) {
      if (!entry?.pull) return { reviews: [], base: null, adopter: null };
      const { headSha, baseRef: branch } = entry.pull;
      const row = base.get({ repoId: entry.repoId, branch });
      return {
        adopter: adopterOf(entry.id),
        reviews: reviewRuns
          .all({ itemId: entry.id, sha: entry.head?.origin ?? headSha, branch })
          .map((run) => ({
            run,
            perspective: run.perspective as Perspective,
            verdict: run.state === 'done' ? (lastVerdict.get({ id: run.id })?.verdict ?? null) : null,
          })),
        base: row
          ? {
              tree: row.tree,
              failing: row.failing,
              hasChecks: row.checks.length > 0,
              stopped: row.stopped && row.stopped.revertRun !== entry.runId ? row.stopped.why : null,
            }
          : null,
      };
    },
  };
}
