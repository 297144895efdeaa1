import { messageOf, SkepError } from '../contract/errors.ts';
import { withoutClosing } from '../contract/references.ts';
import type { BulkResult } from '../contract/review.ts';
import { readDiffSince } from '../git/diff-since.ts';
import { acceptText } from '../ledger/acceptance.ts';
import { record } from '../ledger/audit.ts';
import { forgetFailedTrials, updateHead } from '../ledger/heads.ts';
import { outcomeOf, submit } from '../ledger/intents.ts';
import { itemById } from '../ledger/lookup.ts';
import { findingsInWords, reviewsOfRuns } from '../ledger/reviews.ts';
import { approvalObstacle, reviewStartObstacle } from '../policy/pull-actions.ts';
import { latestVerdicts, perspectiveToAsk } from '../policy/reviews.ts';
import { inspectedPull, pinnedChange, pinnedPull, pullNamed, type PinnedPull } from '../remotes/find-pull.ts';
import { fetchHead } from '../remotes/inspect-head.ts';
import { readBase } from '../remotes/read-base.ts';
import type { Services } from '../services/services.ts';
import type { Head } from '../store/tables/merging.ts';
import type { HandlersOf } from '../views/subject.ts';
import { pullDetail } from './evidence.ts';
import { backendToReview, insertReview, stopMootReviews } from './review-runs.ts';

type Named = { item: string; headSha: string; baseRef?: string };
type Pinning = typeof pinnedChange;

export interface ReviewNeeds {
  /** Throws why this backend cannot start. */
  requireReady(repoId: number, backend: string): Promise<void>;
}

function refuse(obstacle: string | null): void {
  if (obstacle) throw new SkepError('refused', obstacle);
}

export function pullCalls(services: Services, needs: ReviewNeeds): Omit<HandlersOf<'pulls'>, 'pulls.repair'> {
  const { ledger, remotes } = services;

  async function pin(
    { item, headSha, baseRef }: Named,
    pinning: Pinning = pinnedPull,
  ): Promise<() => PinnedPull> {
    const { id } = await inspectedPull(ledger, remotes, item);
    return () => pinning(ledger, id, headSha, baseRef);
  }

  function decide({ pull }: PinnedPull, action: string, text: string, change: Partial<Head>): void {
    ledger.store.write(() => {
      updateHead(ledger, pull.id, pull.head.sha, change);
      const { repoId } = itemById(ledger, pull.id);
      record(ledger, {
        actor: 'owner',
        action: `pull.${action}`,
        repoId,
        itemId: pull.id,
        text: `${text} (${pull.head.sha.slice(0, 8)}).`,
      });
    });
  }

  /** All are read first and then stored in one go, so that the train finds them together. */
  async function forEach(
    pulls: Named[],
    pinning: Pinning,
    act: (pinned: PinnedPull) => void,
  ): Promise<BulkResult[]> {
    const read: (() => PinnedPull)[] = [];
    for (const named of pulls)
      read.push(
        await pin(named, pinning).catch((error: unknown) => (): never => {
          throw error;
        }),
      );
    return pulls.map(({ item }, index) => {
      try {
        act(read[index]!());
        return { item, refusal: null };
      } catch (error) {
        return { item, refusal: messageOf(error) };
      }
    });
  }

  return {
    'pulls.get': async ({ item }) => pullDetail(ledger, (await inspectedPull(ledger, remotes, item)).id),

    async 'pulls.accept'({ digest, ...named }) {
      const pinned = (await pin(named, pinnedChange))();
      ledger.store.write(() => {
        acceptText(ledger, itemById(ledger, pinned.pull.id), digest);
        decide(pinned, 'accepted', 'Accepted its code to be read and run', { acceptedAt: ledger.now() });
      });
    },

    async 'pulls.review'(named) {
      const pinned = await pin(named);
      const { id } = pinned().pull;
      const backend = await backendToReview(services, id);
      await needs.requireReady(itemById(ledger, id).repoId, backend);
      stopMootReviews(ledger);
      const now = pinned();
      refuse(reviewStartObstacle(now.facts, now.pull));
      return {
        run: insertReview(ledger, now, {
          perspective: perspectiveToAsk(now.facts),
          backend,
          authority: 'owner',
        }),
      };
    },

    async 'pulls.postReview'(named) {
      const { facts, pull } = (await pin(named))();
      const reviews = reviewsOfRuns(
        ledger,
        latestVerdicts(facts).map(({ run }) => run.id),
      );
      if (reviews.length === 0) refuse('This commit has no review yet.');
      const parts = reviews.flatMap(({ verdict, summary, findings }) => [
        `**Verdict: ${verdict}**`,
        summary,
        findingsInWords(findings),
      ]);
      const body = withoutClosing(
        [...parts, `_A review of ${pull.head.origin} by an agent, run by Skep._`]
          .filter(Boolean)
          .join('\n\n'),
      );
      // As Skep's, so that an agent's words do not come back into a prompt as the owner's.
      const ask = {
        actor: 'skep',
        authority: 'owner',
        repoId: itemById(ledger, pull.id).repoId,
        itemId: pull.id,
        runId: null,
      } as const;
      await outcomeOf(ledger, submit(ledger, { ...ask, write: { kind: 'comment', body } }));
    },

    async 'pulls.clearAlerts'(named) {
      const pinned = (await pin(named, pinnedChange))();
      if (pinned.pull.head.alerts.length === 0) refuse('This commit has no alerts.');
      const paths = [...new Set(pinned.pull.head.alerts.map(({ path }) => path))];
      const listed = [...paths.slice(0, 5), ...(paths.length > 5 ? [`${paths.length - 5} more`] : [])].join(
        ', ',
      );
      decide(pinned, 'cleared', `Cleared the sentinel's alerts on ${listed}`, { clearedAt: ledger.now() });
    },

    'pulls.approve': ({ pulls }) =>
      forEach(pulls, pinnedChange, (pinned) => {
        refuse(approvalObstacle(pinned.facts, pinned.pull));
        // Approving again is how the owner has a flaky test tried again.
        if (pinned.pull.head.heldBack) forgetFailedTrials(ledger, itemById(ledger, pinned.pull.id).repoId);
        decide(pinned, 'approved', 'Approved it for Skep to merge', {
          approvedAt: ledger.now(),
          rejectedAt: null,
          heldBack: null,
          updates: 0,
        });
      }),

    'pulls.reject': ({ pulls }) =>
      forEach(pulls, pinnedPull, (pinned) => {
        refuse(pinned.pull.pull.queued ? "It is in the forge's merge queue. Take it out there." : null);
        decide(pinned, 'rejected', 'Kept Skep from merging it', {
          approvedAt: null,
          rejectedAt: ledger.now(),
        });
      }),

    async 'pulls.seen'({ item, headSha }) {
      updateHead(ledger, (await inspectedPull(ledger, remotes, item)).id, headSha, { seenAt: ledger.now() });
    },

    async 'pulls.diffSince'({ item, headSha, since }) {
      const { id, remote } = await pullNamed(ledger, remotes, item);
      const { number, pull } = itemById(ledger, id);
      await fetchHead(remote, number, headSha);
      const { sha: baseSha } = await readBase(ledger, remote, pull!.baseRef);
      return readDiffSince(remote.mirror, { baseSha, since, headSha });
    },
  };
}
