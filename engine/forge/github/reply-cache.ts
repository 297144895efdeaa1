import { and, desc, eq, sql, type SQL } from 'drizzle-orm';
import { cachedReplies } from '../../store/tables/forge-state.ts';
import type { ServerOptions } from '../server.ts';
import { PAGE_SIZE, type Answer } from './answer.ts';

export type CachedReply = typeof cachedReplies.$inferSelect;

const BOUNDS = { replies: 10_000, bytes: 64 * 2 ** 20, pruneEvery: 100 };
/** Most of a reply is addresses that Skep never reads, and a private repository's has a clone token. */
const UNREAD =
  /^(?!(html|details|target|repository)_url$)\w+_url$|_token$|^(_links|reactions|diff_hunk|output)$/;

/** The last reply to each GET, by its exact address. */
export class ReplyCache {
  readonly #options: Pick<ServerOptions, 'store' | 'forge' | 'now'>;
  readonly #bounds: typeof BOUNDS;
  /** Use matters only to pruning, so it is written then and a 304 writes nothing. */
  readonly #used = new Set<string>();
  #saves = 0;

  constructor(options: Pick<ServerOptions, 'store' | 'forge' | 'now'>, bounds = BOUNDS) {
    this.#options = options;
    this.#bounds = bounds;
  }

  find(url: string): CachedReply | undefined {
    const found = this.#options.store.db.select().from(cachedReplies).where(this.#at(url)).get();
    if (found) this.#used.add(url);
    return found;
  }

  save(url: string, { headers, data }: Answer): void {
    const { store, forge, now } = this.#options;
    const link = headers.link ? String(headers.link) : null;
    // An ETag covers the body alone, so a 304 for a full last page would hide that another page now follows.
    const mayGrow = Array.isArray(data) && data.length >= PAGE_SIZE && !link?.includes('rel="next"');
    const etag = headers.etag && !mayGrow && typeof data === 'object' ? String(headers.etag) : null;
    if (etag === null) {
      if (this.find(url)) store.write(() => store.db.delete(cachedReplies).where(this.#at(url)).run());
      return;
    }
    const body = JSON.stringify(data, (key, value: unknown) => (UNREAD.test(key) ? undefined : value));
    const set = { etag, link, body, usedAt: now() };
    const target = [cachedReplies.forge, cachedReplies.url];
    store.write(() => {
      store.db
        .insert(cachedReplies)
        .values({ forge, url, ...set })
        .onConflictDoUpdate({ target, set })
        .run();
      if (++this.#saves % this.#bounds.pruneEvery === 0) this.#prune();
    });
  }

  #prune(): void {
    const { store, forge, now } = this.#options;
    const rows = store.db
      .select({
        url: cachedReplies.url,
        usedAt: cachedReplies.usedAt,
        bytes: sql<number>`octet_length(${cachedReplies.body})`,
      })
      .from(cachedReplies)
      .where(eq(cachedReplies.forge, forge))
      .orderBy(desc(cachedReplies.usedAt))
      .all();
    const total = rows.reduce((sum, row) => sum + row.bytes, 0);
    if (rows.length <= this.#bounds.replies && total <= this.#bounds.bytes) return;

    const wasUsed = ({ url }: { url: string }): number => Number(this.#used.has(url));
    let bytes = 0;
    for (const [index, row] of rows.sort((a, b) => wasUsed(b) - wasUsed(a)).entries()) {
      bytes += row.bytes;
      // Down to well inside the bounds, so that this is rare.
      if (index >= this.#bounds.replies * 0.8 || bytes > this.#bounds.bytes * 0.8) {
        store.db.delete(cachedReplies).where(this.#at(row.url)).run();
      } else if (wasUsed(row))
        store.db.update(cachedReplies).set({ usedAt: now() }).where(this.#at(row.url)).run();
    }
    this.#used.clear();
  }

  #at(url: string): SQL | undefined {
    return and(eq(cachedReplies.forge, this.#options.forge), eq(cachedReplies.url, url));
  }
}
