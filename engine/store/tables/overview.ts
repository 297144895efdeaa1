import { integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';

/** Each repository's totals from this time until its next sample. */
export const pileSamples = sqliteTable(
  'pile_samples',
  {
    at: integer().notNull(),
    repoId: integer().notNull(),
    issues: integer().notNull(),
    pulls: integer().notNull(),
    actionable: integer().notNull(),
    held: integer().notNull(),
    blocked: integer().notNull(),
    outside: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.repoId, table.at] })],
);

/** The last good reading of a repository's coverage badge, and why a later one failed. */
export const coverage = sqliteTable('coverage', {
  repoId: integer().primaryKey(),
  url: text().notNull(),
  percent: real(),
  readAt: integer(),
  triedAt: integer().notNull(),
  problem: text(),
});

export const savedFilters = sqliteTable('saved_filters', {
  id: integer().primaryKey({ autoIncrement: true }),
  name: text().notNull(),
  pinned: integer({ mode: 'boolean' }).notNull(),
  filter: text({ mode: 'json' }).notNull(),
});
