import { blob, index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';

/** The last reply to each conditional request, so that a restart reads nothing again. */
export const cachedReplies = sqliteTable(
  'cached_replies',
  {
    forge: text().notNull(),
    url: text().notNull(),
    etag: text().notNull(),
    link: text(),
    usedAt: integer().notNull(),
    body: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.forge, table.url] }),
    index('cached_replies_by_use').on(table.usedAt),
  ],
);

/** What each forge last said of our allowance. It is stored so that a restart still obeys a limit. */
export const quotas = sqliteTable(
  'quotas',
  {
    forge: text().notNull(),
    /** Such as `core` or `graphql`. */
    resource: text().notNull(),
    limit: integer(),
    remaining: integer(),
    resetAt: integer(),
    /** Nothing is sent before this. */
    blockedUntil: integer(),
  },
  (table) => [primaryKey({ columns: [table.forge, table.resource] })],
);

/** Encrypted by the keychain. Keyed by the server's address, so that no edit of the settings can send one elsewhere. */
export const secrets = sqliteTable(
  'secrets',
  {
    url: text().notNull(),
    kind: text().$type<'token' | 'app-key' | 'gateway-key' | 'push-token'>().notNull(),
    sealed: blob({ mode: 'buffer' }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.url, table.kind] })],
);
