import { integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { TrialMerge } from '../../contract/items.ts';
import type { Todo } from '../../contract/stages.ts';
import { items } from './items.ts';
import { repos } from './repos.ts';

/** What the owner, or the level, has said about one item. */
export const marks = sqliteTable('marks', {
  itemId: integer()
    .primaryKey()
    .references(() => items.id),
  pinned: integer({ mode: 'boolean' }).notNull().default(false),
  /** Left out when the level was raised, so Skep does not take it unasked. */
  keptBack: integer({ mode: 'boolean' }).notNull().default(false),
  /** Its `hold` label is the level's, not a person's. */
  levelHold: integer({ mode: 'boolean' }).notNull().default(false),
  /** When level 6 accepted it, for an issue that an agent filed. */
  selfAcceptedAt: integer(),
  /** A move of Skep's on a pull request that fails every time. */
  trouble: text({ mode: 'json' }).$type<{ todo: Todo; why: string }>(),
  trialMerge: text({ mode: 'json' }).$type<TrialMerge>(),
  /** The owner declined this issue. It outlasts a reopening, until they press Fix. */
  declined: integer({ mode: 'boolean' }).notNull().default(false),
  /** Runs that failed before this no longer count against the issue. */
  unparkedAt: integer(),
  /** Why it was marked needs-human. The mark itself is the label. */
  humanNote: text(),
});

export const pausedRepos = sqliteTable('paused_repos', {
  repoId: integer()
    .primaryKey()
    .references(() => repos.id),
});

export const usageWindows = sqliteTable(
  'usage_windows',
  {
    backend: text().notNull(),
    name: text().notNull(),
    usedPercent: real().notNull(),
    resetsAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.backend, table.name] })],
);
