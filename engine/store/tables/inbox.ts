import { sql } from 'drizzle-orm';
import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Destination } from '../../contract/destination.ts';
import type { InboxKind } from '../../contract/inbox-kinds.ts';

/** Everything that waits for the owner. A row is there exactly as long as its cause is. */
export const inbox = sqliteTable(
  'inbox',
  {
    id: text().primaryKey(),
    kind: text().$type<InboxKind>().notNull(),
    /** When this changes the entry has news: it is told again, and its snooze and acknowledgement end. */
    cause: text().notNull(),
    repoId: integer(),
    // Not named item_id: an entry follows from the derivation, so it must not cause one.
    itemId: integer('about_item'),
    runId: text(),
    title: text().notNull(),
    why: text().notNull(),
    destination: text({ mode: 'json' }).$type<Destination>().notNull(),
    since: integer().notNull(),
    /** For an item, those that depend on it are added when it is read. */
    unblocks: integer().notNull().default(0),
    /** What an agent is told if the owner presses Fix; null where no agent can help. */
    task: text(),
    /** The run that the owner started to fix this cause. */
    fixRun: text(),
    /** Null again once the time has come. */
    snoozedUntil: integer(),
    acknowledgedAt: integer(),
    /** Whether notifications have dealt with this cause. */
    told: integer({ mode: 'boolean' }).notNull().default(false),
  },
  (table) => [
    index('inbox_untold')
      .on(table.since)
      .where(sql`not ${table.told}`),
  ],
);

export type InboxRow = typeof inbox.$inferSelect;
