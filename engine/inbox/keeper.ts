import { hash } from 'node:crypto';
import { and, gte, lt, lte, min, type SQL } from 'drizzle-orm';
import type { InboxSource } from '../contract/inbox.ts';
import { createInboxWriter } from '../ledger/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inbox } from '../store/tables/inbox.ts';
import { FAILURE_NEWS_MS, type Source } from './source.ts';

/** Failures age and budgets reset without an event, and a timer stands still while a laptop sleeps. */
const LONGEST_WAIT_MS = 60_000;

/** Failures that a window reported. Nothing can tell that they are mended, so they leave with age. */
export const REPORTED = 'reported';

/** A source's own id may be a whole sentence. */
export function entryId(source: string, key: string): string {
  return `${source}:${hash('sha256', key).slice(0, 12)}`;
}

export function isFrom(source: string): SQL {
  return and(gte(inbox.id, `${source}:`), lt(inbox.id, `${source};`))!;
}

/** Keeps the entries equal to what the sources find, and ends snoozes. The derivation keeps those of items. */
export function keepInbox(ledger: Ledger, sources: Partial<Record<InboxSource, Source>>): () => void {
  const { db, store, settings, now } = ledger;
  const writer = createInboxWriter(store);
  const lastFound = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  /** A write that fails, as on a full disk, is made again at the next tick. */
  function guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      ledger.log.error({ err: error }, 'The Inbox could not be updated');
    }
  }

  function follow([name, source]: [string, Source]): void {
    guarded(() => match(name, source));
  }

  function match(name: string, source: Source): void {
    const needs = source.find()?.map((need) => ({ ...need, id: entryId(name, need.id) }));
    const found = JSON.stringify(needs);
    if (!needs || found === lastFound.get(name)) return;
    store.write(() => {
      for (const { id } of db.select({ id: inbox.id }).from(inbox).where(isFrom(name)).all()) {
        if (!needs.some((need) => need.id === id)) writer.remove(id);
      }
      for (const need of needs) writer.put(need, now());
    });
    lastFound.set(name, found);
  }

  function followAll(): void {
    Object.entries(sources).forEach(follow);
  }

  function tick(): void {
    let wait = LONGEST_WAIT_MS;
    guarded(() => {
      store.write(() => {
        db.update(inbox).set({ snoozedUntil: null, told: false }).where(lte(inbox.snoozedUntil, now())).run();
        db.delete(inbox)
          .where(and(isFrom(REPORTED), lte(inbox.since, now() - FAILURE_NEWS_MS)))
          .run();
      });
      const wakesAt =
        db
          .select({ at: min(inbox.snoozedUntil) })
          .from(inbox)
          .get()?.at ?? Infinity;
      wait = Math.min(wait, wakesAt - now());
    });
    followAll();
    timer = setTimeout(tick, Math.max(0, wait));
  }

  const endings = [
    settings.onChange(followAll),
    ...Object.entries(sources).flatMap(([name, source]) => [
      store.watch(source.tables, () => follow([name, source])),
      source.onChange?.(() => follow([name, source])),
    ]),
  ];
  // After start-up's first answers, which nothing here should hold up.
  timer = setTimeout(tick, 0);
  return () => {
    clearTimeout(timer);
    endings.forEach((end) => end?.());
  };
}
