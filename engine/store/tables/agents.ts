import { integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { repos } from './repos.ts';

/** A backend that starts nothing for now, because its model refused it. */
export const backendHolds = sqliteTable('backend_holds', {
  backend: text().primaryKey(),
  cause: text().$type<'limit' | 'signed-out'>().notNull(),
  since: integer().notNull(),
  /** When a limit is over. A refused sign-in lasts until the owner acts. */
  until: integer(),
});

/** A role whose runs wait. */
export const pausedRoles = sqliteTable('paused_roles', { role: text().primaryKey() });

/** What happened when a scheduled recipe was last due. */
export const scheduleTicks = sqliteTable(
  'schedule_ticks',
  {
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    recipe: text().notNull(),
    at: integer().notNull(),
    result: text().notNull(),
    runId: text(),
  },
  (table) => [primaryKey({ columns: [table.repoId, table.recipe] })],
);
