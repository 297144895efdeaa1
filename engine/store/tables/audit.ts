import { sql } from 'drizzle-orm';
import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Actor } from '../../contract/intents.ts';

/**
 * Only added to, and pruned from its oldest end, so its ids have no gaps. It has no foreign keys, so that it can outlive
 * what it describes. Triggers keep its words in `audit_words`.
 */
export const audit = sqliteTable(
  'audit',
  {
    id: integer().primaryKey(),
    at: integer().notNull(),
    actor: text().$type<Actor>().notNull(),
    /** Such as `merge.done` or `run.stopped`. */
    action: text().notNull(),
    repoId: integer(),
    // Not named item_id: an entry is no fact about the item, so it must not cause a derivation.
    itemId: integer('about_item'),
    runId: text(),
    text: text().notNull(),
  },
  (table) => [
    index('audit_by_item').on(table.itemId),
    index('audit_by_owner')
      .on(table.itemId)
      .where(sql`${table.actor} = 'owner'`),
    index('audit_by_run').on(table.runId),
    index('audit_by_time').on(table.at, table.action),
  ],
);

export const auditSearches = sqliteTable('audit_searches', {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  filter: text({ mode: 'json' }).notNull(),
});
