import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { DecisionState, ModelAnswer, Move } from '../../contract/decide.ts';
import type { Stage } from '../../contract/stages.ts';
import { items } from './items.ts';
import { runs } from './runs.ts';

// Neither has a column named item_id: they follow from the derivation, so they must not cause one.

/** What Skep decided as the owner's delegate, and what came of it. */
export const decisions = sqliteTable(
  'decisions',
  {
    id: integer().primaryKey(),
    itemId: integer('about_item')
      .notNull()
      .references(() => items.id),
    /** The issue or pull request that the move was made on. */
    targetId: integer().notNull(),
    move: text().$type<Move>().notNull(),
    rule: text().notNull(),
    /** The question or commit that it was about; empty for the issue itself. */
    matter: text().notNull(),
    did: text().notNull(),
    expects: text().notNull(),
    at: integer().notNull(),
    deadline: integer().notNull(),
    state: text().$type<DecisionState>().notNull(),
    /** Where the item stood at the decision, and later where it stood when that was found to be ineffective. */
    stage: text().$type<Stage>().notNull(),
  },
  (table) => [index('decisions_by_item').on(table.itemId), index('decisions_by_state').on(table.state)],
);

/** A run in which a model is asked for a decision. */
export const consultations = sqliteTable(
  'consultations',
  {
    runId: text()
      .primaryKey()
      .references(() => runs.id),
    itemId: integer('about_item')
      .notNull()
      .references(() => items.id),
    /** The answer counts only while the item is as it was. */
    fingerprint: text().notNull(),
    offered: text({ mode: 'json' }).$type<Move[]>().notNull(),
    answer: text({ mode: 'json' }).$type<ModelAnswer>(),
  },
  (table) => [index('consultations_by_item').on(table.itemId)],
);

export type StoredDecision = typeof decisions.$inferSelect;
