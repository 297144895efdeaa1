import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { EndToEnd } from '../../contract/deliveries.ts';
import { items } from './items.ts';

/** What became of one of Skep's pull requests after its merge. */
export const deliveries = sqliteTable(
  'deliveries',
  {
    itemId: integer()
      .primaryKey()
      .references(() => items.id),
    /** Kept here, since a run that is reopened may let go of its issue and its description. */
    issueId: integer().references(() => items.id),
    remaining: text(),
    mergedAt: integer().notNull(),
    /** The owner's word on whether it did the job. */
    verdict: text().$type<'verified' | 'not-complete' | 'dismissed'>(),
    e2e: text('e2e').$type<EndToEnd>(),
    /** The commit of the base that was tested, and when. Those that were tested together share both. */
    e2eSha: text('e2e_sha'),
    e2eAt: integer('e2e_at'),
    e2eOutput: text('e2e_output'),
  },
  (table) => [
    index('deliveries_by_time').on(table.mergedAt),
    index('deliveries_by_test').on(table.e2e),
    index('deliveries_by_issue').on(table.issueId),
  ],
);

export type Delivery = typeof deliveries.$inferSelect;
