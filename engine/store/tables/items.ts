import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type {
  AuthorKind,
  ForgeCheck,
  ItemKind,
  MergeRules,
  ItemState,
  PullFacts,
  Standing,
} from '../../contract/items.ts';
import type { Band, OutsideReason, Pile, Stage, Todo } from '../../contract/stages.ts';
import type { Asked, Hold } from '../../contract/trail.ts';
import { repos } from './repos.ts';

export const items = sqliteTable(
  'items',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    kind: text().$type<ItemKind>().notNull(),
    number: integer().notNull(),
    state: text().$type<ItemState>().notNull(),
    title: text().notNull(),
    author: text().notNull(),
    authorKind: text().$type<AuthorKind>().notNull().default('person'),
    /** Has write access. The allow-list in the settings is applied when facts are read. */
    authorTrusted: integer({ mode: 'boolean' }).notNull(),
    /** Of the title and body. */
    digest: text().notNull(),
    labels: text({ mode: 'json' }).$type<string[]>().notNull(),
    assignees: text({ mode: 'json' }).$type<string[]>().notNull(),
    url: text(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
    pull: text({ mode: 'json' }).$type<PullFacts>(),
    /** For `pull.headSha`; null until read. */
    checks: text({ mode: 'json' }).$type<ForgeCheck[]>(),
    /** What its base branch demands; null until read. */
    rules: text({ mode: 'json' }).$type<MergeRules>(),
    unmergeableSince: integer(),
    /** The run that opened this pull request. It is what makes one Skep's own. */
    runId: text(),
    // Last, so that reading the other columns never pages through a long text.
    body: text().notNull(),
  },
  (table) => [
    uniqueIndex('items_by_number').on(table.repoId, table.number, table.kind),
    index('items_by_state').on(table.repoId, table.state, table.kind),
    // A search of the open items reads this, and not their bodies' pages.
    index('items_to_filter')
      .on(table.id, table.state, table.kind, table.authorKind, table.number, table.title, table.labels)
      .where(sql`${table.state} = 'open'`),
    index('items_by_run')
      .on(table.runId, table.state)
      .where(sql`${table.runId} is not null`),
  ],
);

/** Which issues a pull request says it closes. By number, because the issue may not be stored yet. */
export const closings = sqliteTable(
  'closings',
  {
    itemId: integer()
      .references(() => items.id)
      .notNull(),
    repoId: integer().notNull(),
    issueNumber: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.itemId, table.issueNumber] }),
    index('closings_by_issue').on(table.repoId, table.issueNumber),
  ],
);

/** An issue's dependencies and an epic's children. By name, because the other item may not be stored. */
export const links = sqliteTable(
  'links',
  {
    itemId: integer()
      .references(() => items.id)
      .notNull(),
    kind: text().$type<'blocked-by' | 'child'>().notNull(),
    position: integer().notNull(),
    /** In lower case, as `repos.key`. */
    repo: text().notNull(),
    number: integer().notNull(),
    /** As the forge last said; null for a tie that was only read from text. A stored item's own state outranks it. */
    open: integer({ mode: 'boolean' }),
  },
  (table) => [
    primaryKey({ columns: [table.itemId, table.kind, table.position] }),
    index('links_by_target').on(table.repo, table.number),
  ],
);

export const comments = sqliteTable(
  'comments',
  {
    itemId: integer()
      .references(() => items.id)
      .notNull(),
    forgeId: text().notNull(),
    author: text().notNull(),
    trusted: integer({ mode: 'boolean' }).notNull(),
    createdAt: integer().notNull(),
    body: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.itemId, table.forgeId] })],
);

/** The version of an outsider's text that the owner let agents read. */
export const acceptances = sqliteTable('acceptances', {
  itemId: integer()
    .references(() => items.id)
    .primaryKey(),
  digest: text().notNull(),
  title: text().notNull(),
  body: text().notNull(),
});

/** Outsiders' comments and images that the owner let agents see. A key names one version, so an edit drops it. */
export const ticks = sqliteTable(
  'ticks',
  {
    itemId: integer()
      .references(() => items.id)
      .notNull(),
    key: text().notNull(),
    /** For an image, the name under which Skep keeps it. */
    file: text(),
  },
  (table) => [primaryKey({ columns: [table.itemId, table.key] })],
);

/** What the owner has told the agents of an issue. It stays on this computer. */
export const directions = sqliteTable(
  'directions',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    itemId: integer()
      .references(() => items.id)
      .notNull(),
    /** The run that heard it as a message. */
    runId: text(),
    at: integer().notNull(),
    text: text().notNull(),
  },
  (table) => [index('directions_by_item').on(table.itemId)],
);

/** What the derivation last said. Only the ledger writes here. */
export const standings = sqliteTable(
  'standings',
  {
    id: integer()
      .primaryKey()
      .references(() => items.id),
    repoId: integer().notNull(),
    kind: text().$type<ItemKind>().notNull(),
    pile: text().$type<Pile>(),
    outside: text().$type<OutsideReason>(),
    stage: text().$type<Stage>().notNull(),
    band: text().$type<Band>().notNull(),
    /** The band's place in lists; null for an item that has no row of its own. */
    rank: integer(),
    since: integer().notNull(),
    expiresAt: integer(),
    standing: text({ mode: 'json' }).$type<Standing>().notNull(),
    /** The role that may take it unasked now, and its place in that queue. */
    lane: text(),
    /** Only on a pull request's own row. */
    todo: text().$type<Todo>(),
    priority: integer().notNull().default(0),
    openedAt: integer().notNull().default(0),
    setBackFrom: text().$type<Stage>(),
    hold: text({ mode: 'json' }).$type<Hold>(),
    asked: text({ mode: 'json' }).$type<Asked>(),
  },
  (table) => [
    // With all that Activity sorts by, so that ordering the list reads no row.
    index('standings_in_order').on(
      table.rank,
      sql`${table.id} desc`,
      table.repoId,
      table.stage,
      table.since,
      table.openedAt,
    ),
    index('standings_by_repo').on(table.repoId, table.rank, sql`${table.id} desc`),
    index('standings_for_totals').on(table.repoId, table.kind, table.pile, table.outside, table.band),
    index('standings_in_queue')
      .on(table.repoId, table.lane, table.priority, table.openedAt)
      .where(sql`${table.lane} is not null`),
    index('standings_to_do')
      .on(table.todo)
      .where(sql`${table.todo} is not null`),
    index('standings_by_expiry')
      .on(table.expiresAt)
      .where(sql`${table.expiresAt} is not null`),
  ],
);

export type Item = typeof items.$inferSelect;
