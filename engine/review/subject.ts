import { submit } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { workOnPulls } from '../ledger/pull-worker.ts';
import { HOLD_LABEL } from '../policy/holds.ts';
import { labelAmong } from '../policy/work-rules.ts';
import { inspectHead } from '../remotes/inspect-head.ts';
import type { Remote } from '../remotes/remote.ts';
import { trialMerge } from '../remotes/trial-merge.ts';
import type { Services } from '../services/services.ts';
import { standings } from '../store/tables/items.ts';
import { pullCalls, type ReviewNeeds } from './pull-calls.ts';
import { startDueReview, stopMootReviews } from './review-runs.ts';
import { reviewViews } from './review-views.ts';

/** Takes off the hold that a lower level put on. A person's is never the level's. */
function liftHold(ledger: Ledger, itemId: number): void {
  const { levelHold, outgoing, labels } = ledger.facts.factsOf(itemId).item;
  if (!levelHold || outgoing.some(({ write }) => write.kind === 'add-label' || write.kind === 'remove-label'))
    return;
  const label = labelAmong(labels, [HOLD_LABEL]);
  if (!label) return mark(ledger, itemId, { levelHold: false });
  const { repoId } = itemById(ledger, itemId);
  submit(ledger, {
    write: { kind: 'remove-label', label },
    actor: 'skep',
    authority: 'level',
    repoId,
    itemId,
    runId: null,
  });
}

export function startReview(
  services: Services,
  needs: ReviewNeeds,
): { calls: ReturnType<typeof pullCalls>; views: ReturnType<typeof reviewViews>; close: () => void } {
  const { ledger, remotes } = services;
  const remoteOf = (id: number): Remote => remotes.of(repoById(ledger, itemById(ledger, id).repoId));
  const endings = [
    ledger.store.watch([standings], () => stopMootReviews(ledger)),
    workOnPulls(ledger, 'inspect', (id) => inspectHead(ledger, remoteOf(id), id)),
    workOnPulls(ledger, 'trial-merge', (id) => trialMerge(ledger, remoteOf(id), id)),
    workOnPulls(ledger, 'review', (id) => startDueReview(services, id)),
    workOnPulls(ledger, 'unhold', (id) => liftHold(ledger, id)),
  ];
  return {
    calls: pullCalls(services, needs),
    views: reviewViews(ledger),
    close: () => endings.forEach((end) => end()),
  };
}
