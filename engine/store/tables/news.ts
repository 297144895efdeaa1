import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { NewsKind } from '../../contract/notice-settings.ts';

/** What has happened that needs nobody. A row stays only until notifications have dealt with it. */
export const news = sqliteTable('news', {
  id: integer().primaryKey({ autoIncrement: true }),
  kind: text().$type<NewsKind>().notNull(),
  repoId: integer().notNull(),
  // Not named item_id: news is no fact about the item, so it must not cause a derivation.
  itemId: integer('about_item'),
  runId: text(),
  /** When it happened, which may be long before Skep learnt of it. */
  at: integer().notNull(),
});
