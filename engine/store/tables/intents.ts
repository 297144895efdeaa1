import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Actor, Authority, IntentState, Write } from '../../contract/intents.ts';
import { items } from './items.ts';
import { repos } from './repos.ts';
import { runs } from './runs.ts';

/** The outbox. */
export const intents = sqliteTable(
  'intents',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    itemId: integer().references(() => items.id),
    runId: text().references(() => runs.id),
    /** Intents in one lane go out in order. */
    lane: text().notNull(),
    actor: text().$type<Actor>().notNull(),
    authority: text().$type<Authority>().notNull(),
    state: text().$type<IntentState>().notNull(),
    /** Why it waits, is late, or ended without being done. */
    reason: text(),
    /** Goes into the text that is written, so the write can be found if its reply is lost. */
    nonce: text().notNull().unique(),
    /** Set before the first request leaves. From then on the write may have happened. */
    sentAt: integer(),
    failures: integer().notNull().default(0),
    retryAt: integer().notNull().default(0),
    createdAt: integer().notNull(),
    /** The issue or pull request that it opened. */
    openedId: integer().references(() => items.id),
    write: text({ mode: 'json' }).$type<Write>().notNull(),
    /** When the owner said yes, where their rules ask for that. */
    approvedAt: integer(),
    /** The permission for want of which the forge refused its last try. */
    lacks: text(),
  },
  (table) => [
    index('intents_by_state').on(table.state),
    index('intents_by_item').on(table.itemId),
    index('intents_by_actor').on(table.actor, table.openedId),
    index('intents_by_run').on(table.runId),
  ],
);

export type Intent = typeof intents.$inferSelect;
