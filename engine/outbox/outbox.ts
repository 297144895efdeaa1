import { inArray } from 'drizzle-orm';
import { askGate, sideOf, STATE_OF_VERDICT, updateIntent } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepoSettings, repoById } from '../ledger/lookup.ts';
import type { Remotes } from '../remotes/remotes.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import { acceptances, items } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import { deliver } from './deliver.ts';

/** A request whose reply was lost may still be running on the forge; looking too soon would miss it. */
const SETTLE_MS = 2_000;

/** Performs stored intents: in order within a lane, and with no lane waiting for another. */
export function startOutbox(ledger: Ledger, remotes: Remotes): () => void {
  const busyLanes = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  /** Stores a verdict that needs no forge. A write that may already have happened is looked for first. */
  function heldByGate(intent: Intent): boolean {
    const verdict = askGate(ledger, intent);
    if (verdict.outcome === 'allow') return false;
    if (intent.sentAt !== null) return verdict.outcome === 'wait' && intent.state === 'waiting';
    const state = STATE_OF_VERDICT[verdict.outcome];
    if (state !== intent.state || verdict.reason !== intent.reason) {
      updateIntent(ledger, intent, { state, reason: verdict.reason });
    }
    return true;
  }

  function start(intent: Intent): void {
    busyLanes.add(intent.lane);
    deliver(ledger, remotes, intent).then(
      () => {
        busyLanes.delete(intent.lane);
        wake();
      },
      // The store itself failed. The lane stays shut until the next start, rather than spin.
      (error: unknown) => closed || ledger.log.error({ err: error }, 'An intent could not be recorded'),
    );
  }

  function wake(): void {
    // The defaults that stand in for a broken skep.yaml would have the gate refuse what the real level allows.
    if (closed || !ledger.settings.loaded) return;
    clearTimeout(timer);
    const taken = new Set(busyLanes);
    const now = ledger.now();
    let nextDue = Infinity;
    const open = ledger.db
      .select()
      .from(intents)
      .where(inArray(intents.state, ['pending', 'waiting']))
      .orderBy(intents.id)
      .all();
    for (const intent of open) {
      // What the gate holds does not block its lane, or a held push would block the release of the hold.
      if (taken.has(intent.lane) || taken.has(sideOf(intent)) || heldByGate(intent)) continue;
      taken.add(intent.lacks && intent.retryAt > now ? sideOf(intent) : intent.lane);
      if (!findRepoSettings(ledger, repoById(ledger, intent.repoId))) continue;
      const due = Math.max(intent.retryAt, intent.sentAt === null ? 0 : intent.sentAt + SETTLE_MS);
      if (due <= now) start(intent);
      else nextDue = Math.min(nextDue, due);
    }
    if (nextDue < Infinity) timer = setTimeout(wake, nextDue - ledger.now());
  }

  ledger.store.watch([intents, items, acceptances, runs, flags, pausedRepos], wake);
  ledger.settings.onChange(wake);
  wake();
  return () => {
    closed = true;
    clearTimeout(timer);
  };
}
