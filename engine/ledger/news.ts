import { news } from '../store/tables/news.ts';
import type { Item } from '../store/tables/items.ts';
import type { Ledger } from './ledger.ts';
import { repoById } from './lookup.ts';

/** Skep may come upon an item long after the fact, as when an old one is reopened. */
const STALE_MS = 24 * 60 * 60_000;

/** Call it inside `Store.write`. */
export function recordNews({ db, now }: Ledger, row: Omit<typeof news.$inferInsert, 'id'>): void {
  if (row.at > now() - STALE_MS) db.insert(news).values(row).run();
}

/** Notes that an item has opened or merged. What a repository's first sync finds is no news. */
export function recordItemNews(ledger: Ledger, before: Item | undefined, item: Item): void {
  const isOpened = !before && item.state === 'open';
  const isMerged = before?.state === 'open' && item.state === 'merged';
  if (!(isOpened || isMerged) || repoById(ledger, item.repoId).syncedAt === null) return;
  const [kind, at] = isOpened ? (['opened', item.createdAt] as const) : (['merged', item.updatedAt] as const);
  recordNews(ledger, { kind, at, repoId: item.repoId, itemId: item.id });
}
