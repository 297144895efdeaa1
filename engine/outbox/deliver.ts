import { messageOf } from '../contract/errors.ts';
import { failureOf } from '../forge/failures.ts';
import { ForgeError } from '../forge/forge.ts';
import { tidyAfterMerge } from '../ledger/after-merge.ts';
import { updateHead } from '../ledger/heads.ts';
import { askGate, intentById, STATE_OF_VERDICT, updateIntent } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { holdForOwner } from '../ledger/level-hold.ts';
import { repoById } from '../ledger/lookup.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Intent } from '../store/tables/intents.ts';
import { performerOf, type Job, type Touched } from './performers.ts';

/** Some forges say "try later" about what will never work, such as a conflict. */
const MOST_BUSY_REPLIES = 5;
/** About a minute's worth. After each of the train's merges, the forge checks every other pull request again. */
const MOST_BUSY_REPLIES_IN_TRAIN = 7;
const LONGEST_BACKOFF_MS = 60_000;

function mayPass(error: unknown): error is ForgeError {
  return error instanceof ForgeError && (error.failure === 'unreachable' || error.failure === 'limited');
}

function jobOf(ledger: Ledger, remotes: Remotes, intent: Intent): Job {
  const facts = intent.itemId === null ? null : ledger.facts.factsOf(intent.itemId);
  const remote = remotes.of(repoById(ledger, intent.repoId));
  return { ledger, intent, remote, item: facts?.item as Job['item'], issue: facts?.issue ?? null };
}

/** While it is unknown whether a write happened, no failure is final: asking again could repeat it. */
async function lookFor(job: Job): Promise<Touched | undefined> {
  const { write, sentAt } = job.intent;
  if (sentAt === null) return undefined;
  return performerOf(write)
    .find?.(job, write)
    .catch((error: unknown) => {
      // With its item gone, there is nothing left to write to twice.
      if (mayPass(error) || failureOf(error) === 'missing') throw error;
      throw new ForgeError('unreachable', messageOf(error), { cause: error });
    });
}

async function finish(ledger: Ledger, { intent, remote }: Job, touched: Touched): Promise<void> {
  const item =
    touched &&
    (await remote.refresh(touched).catch((error: unknown) => {
      // It is done either way. If the forge is only away, another go will find it and read it back.
      if (mayPass(error)) throw error;
    }));
  if (item && intent.write.kind === 'comment') await remote.refreshComments(item).catch(() => {});
  ledger.store.write(() => {
    const openedId = item && item.id !== intent.itemId ? item.id : null;
    updateIntent(ledger, intentById(ledger, intent.id), { state: 'done', reason: null, openedId });
    if (intent.write.kind === 'open-pull' && item) holdForOwner(ledger, intent, item);
    if (intent.write.kind === 'merge') tidyAfterMerge(ledger, intent.itemId!);
  });
  // The base has moved under every other pull request. A failed read is recorded on the repository.
  if (intent.write.kind === 'merge') remote.sync().catch(() => {});
}

async function attempt(ledger: Ledger, job: Job): Promise<void> {
  const { write, id } = job.intent;
  const performer = performerOf(write);
  await job.remote.confirmIdentity();
  const earlier = await lookFor(job);
  if (earlier !== undefined) return finish(ledger, job, earlier);

  await performer.prepare?.(job, write);
  const intent = intentById(ledger, id);
  if (intent.state === 'refused') return;
  const verdict = askGate(ledger, intent);
  if (verdict.outcome !== 'allow') {
    return updateIntent(ledger, intent, { state: STATE_OF_VERDICT[verdict.outcome], reason: verdict.reason });
  }
  updateIntent(ledger, intent, { state: 'pending', sentAt: ledger.now() });
  const touched = await performer.send(job, write).catch(async (error: unknown) => {
    // An earlier request may have landed after we looked for it, which makes this one a rejected duplicate.
    const landed = await lookFor(job);
    if (landed === undefined) throw error;
    return landed;
  });
  await finish(ledger, job, touched);
}

/** Takes one intent as far as it will go now, and stores what became of it. */
export async function deliver(ledger: Ledger, remotes: Remotes, queued: Intent): Promise<void> {
  try {
    const job = jobOf(ledger, remotes, queued);
    await (queued.write.kind === 'merge' ? job.remote.merges(attempt, ledger, job) : attempt(ledger, job));
  } catch (error) {
    const intent = intentById(ledger, queued.id);
    if (intent.state === 'refused') return;
    const failure = failureOf(error);
    const failures = intent.failures + 1;
    const reason = messageOf(error);
    // The click that would have shown the failure is long past, so the write waits for the owner to sign in.
    const waitsForSignIn = failure === 'unauthorized' && intent.failures > 0;
    const inDoubt = failure === 'unauthorized' && queued.sentAt !== null;
    const isTrains = intent.write.kind === 'merge' && intent.actor === 'skep';
    const patience = isTrains ? MOST_BUSY_REPLIES_IN_TRAIN : MOST_BUSY_REPLIES;
    if (mayPass(error) || waitsForSignIn || inDoubt || (failure === 'busy' && failures < patience)) {
      const backoff = ledger.now() + Math.min(500 * 2 ** failures, LONGEST_BACKOFF_MS);
      const retryAt = (mayPass(error) && error.retryAt) || backoff;
      updateIntent(ledger, intent, {
        state: 'pending',
        failures,
        retryAt,
        reason: `${reason} Skep will try again.`,
      });
    } else {
      updateIntent(ledger, intent, { state: 'failed', failures, reason });
      // If it is merged after all, someone did that on the forge.
      if (intent.write.kind === 'merge')
        updateHead(ledger, intent.itemId!, intent.write.headSha, { mergedBy: null });
    }
  }
}
