import { and, desc, eq, inArray } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { Authority } from '../contract/intents.ts';
import type { Perspective } from '../contract/review.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import { readFlag } from '../ledger/flags.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { endRun, insertRun } from '../ledger/run-records.ts';
import { queueCadence, type ModeState } from '../policy/cadence.ts';
import { derive } from '../policy/derive.ts';
import { holdObstacle } from '../policy/obstacles.ts';
import { REVIEWER, reviewRunObstacle, reviewStateOf } from '../policy/reviews.ts';
import { pinnedPull, type PinnedPull } from '../remotes/find-pull.ts';
import type { Services } from '../services/services.ts';
import { runs, type Run } from '../store/tables/runs.ts';
import { reviewTask } from './review-task.ts';
import { reviewerFor } from './reviewer.ts';

/** How soon a review that waits for its turn asks again. */
const TURN_MS = 1_000;

function liveReviews({ db }: Ledger): Run[] {
  return db
    .select()
    .from(runs)
    .where(and(inArray(runs.state, LIVE_STATES), eq(runs.outcome, 'review')))
    .all();
}

export function backendToReview(services: Services, pullId: number): Promise<string> {
  const { ledger } = services;
  const { run } = ledger.facts.factsOf(pullId);
  const repo = repoById(ledger, itemById(ledger, pullId).repoId);
  return reviewerFor(services, settingsOfRepo(ledger, repo), run && runById(ledger, run.id).backend);
}

export function insertReview(
  ledger: Ledger,
  pinned: PinnedPull,
  how: { perspective: Perspective; backend: string; authority: Authority; startReason?: string },
): string {
  const { pull } = pinned;
  const item = itemById(ledger, pull.id);
  if (liveReviews(ledger).some(({ itemId }) => itemId === item.id))
    throw new SkepError('refused', 'It is being reviewed.');
  const { title, task } = reviewTask(ledger, pinned, how.perspective);
  const subject = { headSha: pull.head.origin, baseBranch: pull.pull.baseRef, repoId: item.repoId };
  return insertRun(
    ledger,
    { ...how, ...subject, role: REVIEWER, outcome: 'review', title: `Review: ${title}`, task },
    item,
  );
}

/** Only as many as can start join the governor's queue, so that none is out of date by its turn. */
function nextTurnAt(ledger: Ledger, pull: PinnedPull['pull'], repoId: number): number {
  const { db, now, settings, store } = ledger;
  const busy = liveReviews(ledger).filter((run) => run.repoId === repoId && run.state !== 'needs-you');
  // People's pull requests go one at a time, or a long backlog of them would stop all other work.
  const isFull = pull.own ? busy.length >= settings.current.limits.reviews : busy.length > 0;
  const { mode } = JSON.parse(readFlag(store, 'mode') ?? '{"mode":"idle"}') as ModeState;
  const cadence = queueCadence(settings.current, REVIEWER, mode);
  if (isFull || cadence === null) return now() + TURN_MS * (pull.own ? 1 : 15);
  const unasked = and(eq(runs.authority, 'level'), eq(runs.role, REVIEWER));
  return (
    (db.select({ at: runs.createdAt }).from(runs).where(unasked).orderBy(desc(runs.createdAt)).get()?.at ??
      0) + cadence
  );
}

/** Starts the review that the derivation asks for, or says when to ask again. */
export async function startDueReview(services: Services, pullId: number): Promise<number | void> {
  const { ledger } = services;
  function due(): { pinned: PinnedPull; perspective: Perspective; at: number } | null {
    const facts = ledger.facts.factsOf(pullId);
    const review = reviewStateOf(facts);
    if (derive(facts, ledger.now()).todo !== 'review' || review.state !== 'due') return null;
    const pinned = pinnedPull(ledger, pullId, facts.item.head!.sha);
    return {
      pinned,
      perspective: review.perspective,
      at: nextTurnAt(ledger, pinned.pull, itemById(ledger, pullId).repoId),
    };
  }
  const first = due();
  if (!first || first.at > ledger.now()) return first?.at;
  const backend = await backendToReview(services, pullId);
  const still = due();
  if (!still || still.at > ledger.now()) return still?.at;
  stopMootReviews(ledger);
  const isAsked = still.pinned.facts.reviews.some(({ run }) => run.authority === 'owner');
  const startReason = isAsked
    ? 'You asked for its review.'
    : `Level ${still.pinned.facts.work.level} has pull requests reviewed.`;
  insertReview(ledger, still.pinned, {
    perspective: still.perspective,
    backend,
    authority: isAsked ? 'owner' : 'level',
    startReason,
  });
}

/** A verdict on a commit that nobody will merge is not worth its tokens. */
export function stopMootReviews(ledger: Ledger): void {
  for (const run of liveReviews(ledger)) {
    const facts = ledger.facts.factsOf(run.itemId!);
    const obstacle =
      reviewRunObstacle(facts, run) ?? (run.authority === 'level' ? holdObstacle(facts) : null);
    if (obstacle) endRun(ledger, run.id, 'stopped', `Stopped. ${obstacle}`);
  }
}
