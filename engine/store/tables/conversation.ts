import { index, integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Message, PlanStep, Pulse } from '../../contract/conversation.ts';
import { runs } from './runs.ts';

export const messages = sqliteTable(
  'messages',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    runId: text()
      .notNull()
      .references(() => runs.id),
    /** Orders a run's messages. One that leaves the queue moves to the end. */
    place: integer().notNull(),
    kind: text().$type<Message['kind']>().notNull(),
    state: text().$type<Message['state']>().notNull(),
    ask: text({ mode: 'json' }).$type<Message['ask']>(),
    answer: text(),
    at: integer().notNull(),
    text: text().notNull(),
  },
  (table) => [
    index('messages_by_run').on(table.runId, table.place),
    index('messages_by_state').on(table.runId, table.state),
  ],
);

/** What changes with every tool call. It is kept off `runs`, where a write derives an item and wakes the scheduler. */
export const pulses = sqliteTable('pulses', {
  runId: text()
    .primaryKey()
    .references(() => runs.id),
  tool: text(),
  activeAt: integer(),
  stalled: integer({ mode: 'boolean' }).notNull().default(false),
  tokens: integer(),
  cost: real().notNull().default(0),
  unpricedTokens: integer().notNull().default(0),
  tests: text().$type<Pulse['tests']>(),
  files: integer(),
  /** How long its agent has worked, not counting sleep or waits for the owner. */
  workedMs: integer().notNull().default(0),
  /** The model that wrote most of its output. */
  model: text(),
  plan: text({ mode: 'json' }).$type<PlanStep[]>().notNull().default([]),
});

/** Hosts that the sandbox kept a run from. */
export const refusedHosts = sqliteTable(
  'refused_hosts',
  {
    runId: text()
      .notNull()
      .references(() => runs.id),
    host: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.host] })],
);

export type StoredMessage = typeof messages.$inferSelect;
