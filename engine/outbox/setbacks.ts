import { messageOf } from '../contract/errors.ts';
import { failureOf } from '../forge/failures.ts';
import { ForgeError } from '../forge/forge.ts';
import { updateHead } from '../ledger/heads.ts';
import { intentById, updateIntent } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById } from '../ledger/lookup.ts';
import { MERGE_EXPIRY_MS } from '../policy/gate.ts';
import type { Intent } from '../store/tables/intents.ts';

/** Some forges say "try later" about what will never work, such as a conflict. */
const MOST_BUSY_REPLIES = 5;
/** About a minute's worth. After each of the train's merges, the forge checks every other pull request again. */
const MOST_BUSY_REPLIES_IN_TRAIN = 7;
const BACKOFF_MS = { first: 1000, longest: 60_000 };
/** No forge tells of a grant, so the write itself is the question, and each refusal is charged. */
const PERMISSION_BACKOFF_MS = { first: 2000, longest: 5 * 60_000 };

export function mayPass(error: unknown): error is ForgeError {
  return error instanceof ForgeError && (error.failure === 'unreachable' || error.failure === 'limited');
}

function nextTry({ now }: Ledger, { failures }: Intent, { first, longest }: typeof BACKOFF_MS): number {
  return now() + Math.min(first * 2 ** failures, longest);
}

/** Only what the owner can see waiting, on a row, on a run or among their unsent actions. */
function waitsForGrant(ledger: Ledger, { actor, itemId, write }: Intent): boolean {
  // Only its author can let others write to a fork.
  if (write.kind === 'update-branch' && itemById(ledger, itemId!).pull?.fromFork) return false;
  if (actor === 'owner' || write.kind === 'push' || write.kind === 'open-pull') return true;
  return itemId !== null && itemById(ledger, itemId).state === 'open';
}

/** If it is merged after all, someone did that on the forge. */
function disownMerge(ledger: Ledger, { write, itemId }: Intent): void {
  if (write.kind === 'merge') updateHead(ledger, itemId!, write.headSha, { mergedBy: null });
}

/** Stores whether a write that did not get through waits, is tried again or has failed. `queued` is from before the try. */
export function recordSetback(ledger: Ledger, queued: Intent, error: unknown): void {
  const intent = intentById(ledger, queued.id);
  if (intent.state === 'refused') return;
  const failure = failureOf(error);
  const reason = messageOf(error);
  const lacks = error instanceof ForgeError && waitsForGrant(ledger, intent) ? error.lacks : null;
  // Once the permission is there, the tries that it cost do not count against the next trouble.
  const failures = intent.lacks && !lacks ? 1 : intent.failures + 1;
  // The click that would have shown the failure is long past, so the write waits for the owner to sign in.
  const waitsForSignIn = failure === 'unauthorized' && intent.failures > 0 && !(error as ForgeError).lacks;
  const inDoubt = failure === 'unauthorized' && queued.sentAt !== null;
  const isTrains = intent.write.kind === 'merge' && intent.actor === 'skep';
  const patience = isTrains ? MOST_BUSY_REPLIES_IN_TRAIN : MOST_BUSY_REPLIES;
  if (lacks) {
    const { sentAt, write, createdAt } = queued;
    const expiry = write.kind === 'merge' ? createdAt + MERGE_EXPIRY_MS + 1 : Infinity;
    const retryAt = Math.max(
      Math.min(nextTry(ledger, intent, PERMISSION_BACKOFF_MS), expiry),
      ledger.now() + 1000,
    );
    // This try certainly did nothing, so only an earlier one can have.
    updateIntent(ledger, intent, { state: 'pending', failures, retryAt, reason, lacks, sentAt });
    if (sentAt === null) disownMerge(ledger, intent);
  } else if (mayPass(error) || waitsForSignIn || inDoubt || (failure === 'busy' && failures < patience)) {
    const retryAt =
      (mayPass(error) && error.retryAt) || nextTry(ledger, { ...intent, failures: failures - 1 }, BACKOFF_MS);
    const late = `${reason} Skep will try again.`;
    updateIntent(ledger, intent, { state: 'pending', failures, retryAt, reason: late, lacks: null });
  } else {
    updateIntent(ledger, intent, { state: 'failed', failures, reason });
    disownMerge(ledger, intent);
  }
}
