import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { items } from './items.ts';

/** What became of one of Skep's pull requests after its merge. */
export const deliveries = sqliteTable('deliveries', {
  itemId: integer()
    .primaryKey()
    .references(() => items.id),
  mergedAt: integer().notNull(),
  /** The owner's word on whether it did the job. */
  verdict: text().$type<'verified' | 'not-complete' | 'dismissed'>(),
  note: text(),
  e2e: text().$type<'due' | 'passed' | 'failed'>(),
  e2eOutput: text(),
});
