import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { ForgeCheck, Opinion } from '../../contract/items.ts';
import type { Evidence, HeldBack } from '../../contract/review.ts';
import type { Alert } from '../../contract/sentinel.ts';
import { items } from './items.ts';
import { repos } from './repos.ts';

/** One commit of a pull request: what the sentinel saw in it, and all that has been decided about it. */
export const heads = sqliteTable(
  'heads',
  {
    itemId: integer()
      .notNull()
      .references(() => items.id),
    sha: text().notNull(),
    /** Itself, or the commit that it follows from by nothing but Skep's own updates from the base. */
    origin: text().notNull(),
    updates: integer().notNull().default(0),
    at: integer().notNull(),
    /** Names the settings and the base branch under which it was read. */
    readWith: text().notNull(),
    baseRef: text().notNull(),
    /** Where it parts from the base. */
    forkPoint: text(),
    alerts: text({ mode: 'json' }).$type<Alert[]>().notNull(),
    isBump: integer({ mode: 'boolean' }).notNull(),
    lines: integer().notNull(),
    acceptedAt: integer(),
    clearedAt: integer(),
    approvedAt: integer(),
    rejectedAt: integer(),
    seenAt: integer(),
    /** The tree of the base on which the train may merge it. */
    testedOnto: text(),
    heldBack: text({ mode: 'json' }).$type<HeldBack>(),
    /** The faults for which it has gone back to its agent. */
    sentBack: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    checks: text({ mode: 'json' }).$type<ForgeCheck[]>(),
    /** The checks that ran on the commit that it brings up to date. */
    expects: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    opinions: text({ mode: 'json' }).$type<Evidence['opinions']>().notNull().default([]),
    wouldHold: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    mergedBy: text().$type<NonNullable<Evidence['merged']>['by']>(),
    mergedAt: integer(),
    paths: text({ mode: 'json' }).$type<string[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.itemId, table.sha] })],
);

/** Trusted people's reviews of a pull request, oldest first. */
export const opinions = sqliteTable('opinions', {
  itemId: integer()
    .primaryKey()
    .references(() => items.id),
  reviews: text({ mode: 'json' }).$type<Opinion[]>().notNull(),
});

/** What Skep merged into a base since that was last known to be green. */
export interface Landing {
  /** The base before the first of them, and the checks that failed there already. */
  before: string;
  failing: string[];
  /** All that ran there. */
  expects: string[];
  /** The files that the last of them should have left. */
  tree: string | null;
  /** The base after the last. Null until it has been read. */
  after: string | null;
  pulls: number[];
  /** Not all were the owner's own clicks, so the result is verified if it has not been. */
  byTrain: boolean;
  at: number;
}

/** A branch that pull requests merge into, as it was last read. */
export const bases = sqliteTable(
  'bases',
  {
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    branch: text().notNull(),
    sha: text().notNull(),
    tree: text().notNull(),
    checks: text({ mode: 'json' }).$type<ForgeCheck[]>().notNull(),
    /** The checks whose latest result here is a failure, be that on an earlier commit. */
    failing: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    landing: text({ mode: 'json' }).$type<Landing>(),
    /** Why its train stands still, with the commit that was red and the checks that failed on it. */
    stopped: text({ mode: 'json' }).$type<{
      why: string;
      sha: string;
      failed: string[];
      revertRun?: string;
    }>(),
  },
  (table) => [primaryKey({ columns: [table.repoId, table.branch] })],
);

/** One run of a command on a merged result. A tree holds the same files whichever commits led to it. */
export const trials = sqliteTable(
  'trials',
  {
    id: integer().primaryKey(),
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    tree: text().notNull(),
    /** The set-up and the command, with the folder in which they start. */
    recipe: text().notNull(),
    command: text().notNull(),
    passed: integer({ mode: 'boolean' }).notNull(),
    /** False once the owner has asked for another try. It stays on record. */
    counts: integer({ mode: 'boolean' }).notNull().default(true),
    cars: text({ mode: 'json' }).$type<{ number: number; sha: string }[]>().notNull(),
    at: integer().notNull(),
    /** Null for a run's own verification of the same files. */
    ms: integer(),
    output: text().notNull(),
  },
  (table) => [
    index('trials_by_tree').on(table.repoId, table.tree),
    index('trials_by_time').on(table.repoId, table.at),
  ],
);

export type Head = typeof heads.$inferSelect;
export type Base = typeof bases.$inferSelect;
export type Trial = typeof trials.$inferSelect;
