import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import { runs } from './runs.ts';

/** One row per request to a model. Rows are only ever added. */
export const usage = sqliteTable(
  'usage',
  {
    id: integer().primaryKey(),
    runId: text()
      .notNull()
      .references(() => runs.id),
    key: text().notNull(),
    at: integer().notNull(),
    backend: text().notNull(),
    model: text().notNull(),
    input: integer().notNull(),
    output: integer().notNull(),
    cacheRead: integer().notNull(),
    cacheWrite: integer().notNull(),
    /** Dollars at list price. Null where the model has no known price. */
    cost: real(),
  },
  (table) => [uniqueIndex('usage_once').on(table.runId, table.key), index('usage_by_time').on(table.at)],
);

/** `usage` summed by the hour, in the transaction that adds to it. Every total is read from here. */
export const usageHours = sqliteTable(
  'usage_hours',
  {
    /** Its first millisecond. */
    hour: integer().notNull(),
    repoId: integer().notNull(),
    role: text().notNull(),
    backend: text().notNull(),
    model: text().notNull(),
    requests: integer().notNull(),
    input: integer().notNull(),
    output: integer().notNull(),
    cacheRead: integer().notNull(),
    cacheWrite: integer().notNull(),
    cost: real().notNull(),
    unpricedTokens: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.hour, table.repoId, table.role, table.backend, table.model] })],
);
