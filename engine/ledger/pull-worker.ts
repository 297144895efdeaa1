import pLimit from 'p-limit';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { Todo } from '../contract/stages.ts';
import { standings } from '../store/tables/items.ts';
import { record } from './audit.ts';
import { pullsToDo } from './heads.ts';
import type { Ledger } from './ledger.ts';
import { mark } from './marks.ts';

const AT_A_TIME = 2;
const TRIES_BEFORE_THE_OWNER = 3;
const BACKOFF_MS = { first: 500, longest: 2 * 60_000 };

interface Try {
  count: number;
  /** Infinity while it is under way. */
  nextAt: number;
  failure?: string;
  /** It has been marked as the item's trouble. */
  isOwners?: boolean;
}

/**
 * Makes one kind of move for each pull request whose standing asks for it, and again, less and less often, for as
 * long as it still does. `work` may give the time at which to ask again. Returns how to stop.
 */
export function workOnPulls(
  ledger: Ledger,
  todo: Todo,
  work: (pullId: number) => Promise<number | void> | void,
): () => void {
  const limit = pLimit(AT_A_TIME);
  const tries = new Map<number, Try>();
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  async function attempt(itemId: number, repoId: number, latest: Try): Promise<void> {
    let askAt: number | void = undefined;
    try {
      if (closed) return;
      askAt = await work(itemId);
      if (ledger.facts.factsOf(itemId).item.trouble?.todo === todo) mark(ledger, itemId, { trouble: null });
    } catch (error) {
      if (closed) return;
      if (!(error instanceof SkepError))
        ledger.log.error({ err: error, todo }, 'A move on a pull request failed');
      const text = `Could not ${todo} it. ${messageOf(error)} Skep will try again.`;
      if (text !== latest.failure)
        record(ledger, { actor: 'skep', action: `${todo}.failed`, repoId, itemId, text });
      latest.failure = text;
      const mayPass = error instanceof SkepError && error.code === 'unavailable';
      if (!mayPass && latest.count === TRIES_BEFORE_THE_OWNER) {
        mark(ledger, itemId, { trouble: { todo, why: text } });
        latest.isOwners = true;
      }
    }
    latest.nextAt =
      askAt ?? ledger.now() + Math.min(BACKOFF_MS.first * 2 ** latest.count++, BACKOFF_MS.longest);
    wake();
  }

  function wake(): void {
    clearTimeout(timer);
    if (closed || !ledger.settings.loaded) return;
    const due = pullsToDo(ledger, todo);
    const wanted = new Set(due.map(({ id }) => id));
    for (const [id, { nextAt, isOwners }] of tries) {
      // Once its trouble is cleared, it gets its tries afresh and at once.
      const isOver = !wanted.has(id) || (isOwners && !ledger.facts.factsOf(id).item.trouble);
      if (isOver && nextAt < Infinity) tries.delete(id);
    }
    let soonest = Infinity;
    for (const { id, repoId } of due) {
      const latest = tries.get(id) ?? { count: 0, nextAt: 0 };
      tries.set(id, latest);
      if (latest.nextAt <= ledger.now()) {
        latest.nextAt = Infinity;
        void limit(attempt, id, repoId, latest);
      }
      soonest = Math.min(soonest, latest.nextAt);
    }
    if (soonest < Infinity) timer = setTimeout(wake, Math.min(soonest - ledger.now(), BACKOFF_MS.longest));
  }

  const endings = [ledger.store.watch([standings], wake), ledger.settings.onChange(wake)];
  wake();
  return () => {
    closed = true;
    clearTimeout(timer);
    endings.forEach((end) => end());
  };
}
