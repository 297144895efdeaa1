import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Notice } from '../host.ts';
import { isWaiting } from '../ledger/inbox.ts';
import type { Services } from '../services/services.ts';
import { inbox } from '../store/tables/inbox.ts';
import { items } from '../store/tables/items.ts';
import { runs } from '../store/tables/runs.ts';

/** Tells the owner once each time Skep's work comes to need them, and not again after a restart. */
export function startNotices({ ledger }: Services, notify: (notice: Notice) => void): void {
  const { db, store } = ledger;
  function announce(): void {
    const news = db
      .select({ entry: inbox, about: sql<string | null>`coalesce(${items.title}, ${runs.title})` })
      .from(inbox)
      .leftJoin(items, eq(items.id, inbox.itemId))
      .leftJoin(runs, eq(runs.id, inbox.runId))
      .where(and(sql`not ${inbox.told}`, isWaiting(store)))
      .orderBy(inbox.since)
      .all();
    if (news.length === 0) return;
    const ids = news.map(({ entry }) => entry.id);
    store.write(() => db.update(inbox).set({ told: true }).where(inArray(inbox.id, ids)).run());
    for (const { entry, about } of news) {
      const { title, why, destination, itemId, runId } = entry;
      const isSkeps = itemId === null || runId !== null;
      if (isSkeps) notify({ title, body: about === null ? why : `${about}\n${why}`, destination });
    }
  }
  store.watch([inbox], announce);
  announce();
}
