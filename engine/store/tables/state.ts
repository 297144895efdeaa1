import { sqliteTable, text } from 'drizzle-orm/sqlite-core';

/** Single values that must survive a restart but are not settings. */
export const flags = sqliteTable('flags', {
  name: text()
    .$type<
      | 'paused'
      | 'mode'
      | 'derived-with'
      | 'audited-settings'
      | 'announcing-since'
      | 'test-notice-sent'
      | `refused:${string}`
    >()
    .primaryKey(),
  value: text().notNull(),
});
