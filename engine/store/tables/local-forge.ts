import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { ItemKind, ItemState } from '../../contract/items.ts';

/** The local forge's own records. Sync copies them into `items`, as it does from any other forge. */
export const localItems = sqliteTable(
  'local_items',
  {
    repoId: integer().notNull(),
    number: integer().notNull(),
    kind: text().$type<ItemKind>().notNull(),
    state: text().$type<ItemState>().notNull(),
    title: text().notNull(),
    body: text().notNull(),
    labels: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    headRef: text(),
    baseRef: text(),
    /** The last known head, which outlives the branch. */
    headSha: text(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.repoId, table.number] })],
);

export const localComments = sqliteTable(
  'local_comments',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    repoId: integer().notNull(),
    number: integer().notNull(),
    body: text().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [index('local_comments_by_item').on(table.repoId, table.number)],
);
