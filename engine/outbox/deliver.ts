import { messageOf } from '../contract/errors.ts';
import { failureOf } from '../forge/failures.ts';
import { ForgeError } from '../forge/forge.ts';
import { tidyAfterMerge } from '../ledger/after-merge.ts';
import { askGate, intentById, STATE_OF_VERDICT, updateIntent } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { holdForOwner } from '../ledger/level-hold.ts';
import { repoById } from '../ledger/lookup.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Intent } from '../store/tables/intents.ts';
import { performerOf, type Job, type Touched } from './performers.ts';
import { mayPass, recordSetback } from './setbacks.ts';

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
    recordSetback(ledger, queued, error);
  }
}
