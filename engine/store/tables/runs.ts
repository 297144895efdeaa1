import { sql } from 'drizzle-orm';
import { index, integer, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Attachment } from '../../contract/attachments.ts';
import type { Outcome } from '../../contract/recipes.ts';
import type { Authority } from '../../contract/intents.ts';
import type { Concern, RunState, RunStep, RunWait, Verification } from '../../contract/runs.ts';
import type { Perspective } from '../../contract/review.ts';
import type { Role } from '../../contract/settings.ts';
import { items } from './items.ts';
import { repos } from './repos.ts';

export const runs = sqliteTable(
  'runs',
  {
    id: text().primaryKey(),
    repoId: integer()
      .notNull()
      .references(() => repos.id),
    itemId: integer().references(() => items.id),
    role: text().$type<Role>().notNull(),
    backend: text().notNull(),
    authority: text().$type<Authority>().notNull(),
    /** The owner started it although the issue was assigned, filtered out or waiting for another. */
    anyway: integer({ mode: 'boolean' }).notNull().default(false),
    title: text().notNull(),
    state: text().$type<RunState>().notNull(),
    /** The step to take next. An ended run that is retried carries on from here. */
    step: text().$type<RunStep>().notNull(),
    waitsFor: text().$type<RunWait>(),
    why: text().notNull(),
    branch: text().notNull(),
    baseBranch: text(),
    baseSha: text(),
    headSha: text(),
    pushedSha: text(),
    /** The commit whose concerns the owner has seen and let through. */
    approvedSha: text(),
    concerns: text({ mode: 'json' }).$type<Concern[]>().notNull().default([]),
    /** The write that the current step waits for. */
    intentId: integer(),
    sessionId: text().notNull(),
    /** Turns started in the present workspace. */
    turns: integer().notNull().default(0),
    verifyRetries: integer().notNull().default(0),
    /** `kept` has been examined and holds work that exists nowhere else. */
    workspace: text().$type<'none' | 'present' | 'kept'>().notNull().default('none'),
    keptWork: text(),
    createdAt: integer().notNull(),
    endedAt: integer(),
    task: text(),
    /** What Skep and the owner have told the agent since the task. */
    followUps: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    blocker: text(),
    description: text({ mode: 'json' }).$type<{ title: string; summary: string; remaining?: string }>(),
    /** How many follow-ups a turn has started on, and so need not hear again. */
    followUpsHeard: integer().notNull().default(0),
    outcome: text().$type<Outcome>().notNull().default('change'),
    recipe: text(),
    /** The owner chose the backend for this run, so it does not follow the role's settings. */
    backendPinned: integer({ mode: 'boolean' }).notNull().default(false),
    model: text(),
    attachments: text({ mode: 'json' }).$type<Attachment[]>().notNull().default([]),
    startReason: text().notNull().default('You asked for it.'),
    /** It ended in a way that the governor must not undo by taking the issue again. */
    final: integer({ mode: 'boolean' }).notNull().default(false),
    /** Its agent is to be closed while it waits for the owner. */
    parked: integer({ mode: 'boolean' }).notNull().default(false),
    /** Moved on by the length of each sleep. */
    waitingSince: integer(),
    /** What it had used when the owner last gave it a fresh allowance. */
    renewedAt: text({ mode: 'json' }).$type<{ tokens: number; dollars: number; ms: number }>(),
    /** The files that its issue names or that it has changed, which other unattended work waits for. */
    paths: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    /** Times that its change came back to it after its pull request was opened. */
    reworks: integer().notNull().default(0),
    /** Rounds that Skep began by itself since the owner last had a word, and the commit that the last was for. */
    repairs: integer().notNull().default(0),
    repairedSha: text(),
    /** The ids of people's reviews that its agent has been told of. */
    feedbackHeard: text({ mode: 'json' }).$type<string[]>().notNull().default([]),
    /** The newest base is to be merged into its workspace before the next turn. */
    wantsBase: integer({ mode: 'boolean' }).notNull().default(false),
    /** Its commits were made before it began, so no agent works on them unless they come back. */
    readyMade: integer({ mode: 'boolean' }).notNull().default(false),
    /** Of a review, whose `headSha` is the commit under review. */
    perspective: text().$type<Perspective>(),
    /** The id of the contributor's pull request that it carries on, and their last commit. */
    adopts: integer(),
    adoptedSha: text(),
    /** What it merged was a part, and the rest may be taken unasked. */
    leftRest: integer({ mode: 'boolean' }).notNull().default(false),
  },
  (table) => [
    // The claim: an item has one writing run.
    uniqueIndex('runs_one_per_item')
      .on(table.itemId)
      .where(sql`${table.state} in ('queued', 'working', 'needs-you')`),
    index('runs_by_item').on(table.itemId, table.createdAt),
    index('runs_by_state').on(table.state, table.createdAt),
    index('runs_by_end').on(table.state, table.endedAt),
    index('runs_by_role').on(table.role, table.createdAt),
    index('runs_by_repo').on(table.repoId, table.authority, table.createdAt),
    index('runs_unasked').on(table.authority, table.role, table.createdAt),
    index('runs_by_recipe').on(table.repoId, table.recipe, table.createdAt),
    index('runs_by_adopted')
      .on(table.adopts)
      .where(sql`${table.adopts} is not null`),
    index('runs_by_time').on(table.createdAt),
    index('runs_by_workspace').on(table.workspace),
    uniqueIndex('runs_by_branch').on(table.branch),
  ],
);

/** One process of a run. The row exists before the process does, so a crash cannot hide one. */
export const attempts = sqliteTable(
  'attempts',
  {
    marker: text().primaryKey(),
    runId: text()
      .notNull()
      .references(() => runs.id),
    kind: text().$type<'setup' | 'agent' | 'verify'>().notNull(),
    /** Only an agent has a token, and it is good until the attempt ends. */
    tokenHash: text(),
    pid: integer(),
    startTime: text(),
    startedAt: integer().notNull(),
    endedAt: integer(),
    exitCode: integer(),
  },
  (table) => [index('attempts_by_end').on(table.endedAt), index('attempts_by_run').on(table.runId)],
);

export const verifications = sqliteTable(
  'verifications',
  {
    id: integer().primaryKey(),
    runId: text()
      .notNull()
      .references(() => runs.id),
    sha: text().notNull(),
    result: text().$type<Verification['result']>().notNull(),
    command: text(),
    at: integer().notNull(),
    output: text().notNull(),
  },
  (table) => [index('verifications_by_commit').on(table.runId, table.sha)],
);

export type Run = typeof runs.$inferSelect;
export type RunChange = Partial<typeof runs.$inferInsert>;
