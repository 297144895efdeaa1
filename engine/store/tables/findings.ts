import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Finding } from '../../contract/runs.ts';
import type { Verdict } from '../../contract/tools.ts';
import { runs } from './runs.ts';

export const agentReviews = sqliteTable(
  'agent_reviews',
  {
    id: integer().primaryKey(),
    runId: text()
      .notNull()
      .references(() => runs.id),
    /** The commit that the run was given. */
    sha: text().notNull(),
    verdict: text().$type<Verdict>().notNull(),
    summary: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [index('agent_reviews_by_run').on(table.runId)],
);

export const findings = sqliteTable(
  'findings',
  {
    id: integer().primaryKey(),
    runId: text()
      .notNull()
      .references(() => runs.id),
    reviewId: integer().references(() => agentReviews.id),
    priority: text().$type<Finding['priority']>().notNull(),
    title: text().notNull(),
    path: text(),
    line: integer(),
    at: integer().notNull(),
    detail: text().notNull(),
  },
  (table) => [index('findings_by_run').on(table.runId)],
);
