import { integer, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';

export const repos = sqliteTable(
  'repos',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    /** A key of `forges` in the settings, or `local`. */
    forge: text().notNull(),
    name: text().notNull(),
    /** The name in lower case, since forges ignore case. */
    key: text().notNull(),
    /** The forge's own id, by which a rename is told from another repository that has taken the name. */
    forgeId: text(),
    /** Below `mirrors`. It keeps its first name, because workspaces point into it. */
    mirror: text().notNull(),
    location: text().notNull(),
    /** False once it has left the settings. Its records stay. */
    active: integer({ mode: 'boolean' }).notNull(),
    defaultBranch: text(),
    private: integer({ mode: 'boolean' }).notNull().default(true),
    viewer: text(),
    cursor: text(),
    syncedAt: integer(),
    /** What was there by then is no news. */
    firstSyncedAt: integer(),
    problem: text(),
    /** The kind of `problem`, as forges name it, such as `unreachable`. */
    failure: text(),
    /** The checks whose latest result on the default branch is a failure. */
    failing: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    labels: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
  },
  (table) => [uniqueIndex('repos_by_name').on(table.key, table.forge)],
);

export type Repo = typeof repos.$inferSelect;
