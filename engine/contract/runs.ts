import { z } from 'zod';
import type { Attachment } from './attachments.ts';
import { runId as run, type PlanStep, type Pulse } from './conversation.ts';
import { body, call, commitSha, page, view } from './define.ts';
import type { UnshippedRow } from './deliveries.ts';
import type { Diff } from './diff.ts';
import type { HealthCheck } from './shared.ts';
import type { Outcome } from './recipes.ts';
import type { Action, HistoryEntry } from './shared.ts';

export type RunState = 'queued' | 'working' | 'needs-you' | 'done' | 'failed' | 'stopped';
export type RunStep = 'prepare' | 'setup' | 'agent' | 'collect' | 'verify' | 'push' | 'open' | 'finished';

/** What a run needs from the owner: keys in its live terminal, a reply in its chat, or a yes to a push. */
export type RunWait = 'terminal' | 'answer' | 'approval';

export const LIVE_STATES = ['queued', 'working', 'needs-you'] as const satisfies RunState[];

/**
 * - `watch`: show the terminal
 * - `answer`: show the chat, where the question is
 * - `review`: show the change with its concerns, from where `runs.approve` sends it on
 * - `retry`, `stop`, `discard`: the calls of those names
 */
export type RunActionId = 'watch' | 'answer' | 'review' | 'retry' | 'stop' | 'discard';

/** Something about a commit that the owner must see before it leaves the laptop. */
export interface Concern {
  kind: 'secret' | 'workflow' | 'unscanned' | 'verify-failed' | 'closes-others';
  path: string | null;
  /** One plain sentence. Never holds the secret itself. */
  detail: string;
}

export interface Verification {
  sha: string;
  result: 'passed' | 'failed' | 'skipped';
  command: string | null;
  /** The end of what the command printed, as plain text. */
  output: string;
  at: number;
}

export interface RunRow {
  /** Also the id of the run's terminal. */
  id: string;
  repo: string;
  /** Such as `acme/api#12`; null for a task that the owner described. */
  item: string | null;
  pull: string | null;
  title: string;
  role: string;
  backend: string;
  state: RunState;
  step: RunStep;
  /** What it is doing or waiting for, or why it ended, in plain words. */
  why: string;
  /** Best first. */
  actions: Action<RunActionId>[];
  createdAt: number;
  endedAt: number | null;
  pulse: Pulse;
}

export interface RunDetail extends RunRow {
  task: string | null;
  branch: string;
  headSha: string | null;
  /** The folder, for as long as it exists. */
  workspace: string | null;
  /** What the workspace holds that exists nowhere else, once the run has ended. */
  keptWork: string | null;
  concerns: Concern[];
  verification: Verification | null;
  history: HistoryEntry[];
  outcome: Outcome;
  recipe: string | null;
  model: string | null;
  attachments: Attachment[];
  plan: PlanStep[];
  /** Every verification, newest first. */
  verifications: Verification[];
  /** Those that the repository's settings do not allow yet. */
  refusedHosts: string[];
  findings: Finding[];
  /** Why the workspace cannot be opened in an editor now, if it cannot. */
  editorObstacle: string | null;
}

export interface Finding {
  id: number;
  priority: 'P0' | 'P1' | 'P2' | 'P3';
  title: string;
  detail: string;
  path: string | null;
  line: number | null;
}

/** What a start would meet. A `failed` check stops it. */
export interface Preflight {
  checks: HealthCheck[];
  /** Why the start would be refused unless it is asked for `anyway`. */
  skip: string | null;
}

/** An issue, a request or a recipe. A request may add to either of the others. */
const work = {
  repo: z.string().optional().describe('Needed unless `item` is given'),
  item: z.string().optional(),
  recipe: z.string().optional(),
  task: body.trim().optional(),
  role: z.string().optional(),
  backend: z.string().optional().describe("By default, the role's"),
  model: z.string().trim().min(1).max(200).optional(),
};

export const runCalls = {
  'runs.list': call<RunRow[]>()('List runs, newest first', {}),
  'runs.show': call<RunDetail>()('Describe one run', { run }),
  'runs.preflight': call<Preflight>()('Check what a run would need, without starting it', work),
  'runs.start': call<{ run: string }>()('Start a run from an issue, a request or a recipe', {
    ...work,
    anyway: z.boolean().default(false),
    attachments: z
      .array(z.strictObject({ name: z.string().min(1).max(255), data: z.string().describe('In base64') }))
      .default([]),
  }),
  'runs.restart': call()("Close a live run's agent and resume its conversation", { run }),
  'runs.shell': call<{ terminal: string }>()("Open a confined shell in a run's workspace", { run }),
  'runs.edit': call()("Open a run's workspace in your editor", { run }),
  'runs.allowHost': call()("Let a run's repository reach a host that was refused", { run, host: z.string() }),
  'runs.stop': call()('Stop a run with all that it has started or queued, and keep its work', { run }),
  'runs.retry': call()('Send a run back to its agent, in the same workspace', { run, note: body.optional() }),
  'runs.approve': call()('Let a commit with concerns be pushed', { run, headSha: commitSha }),
  'runs.diff': call<Diff>()('What a run has changed, committed or not', { run }),
  'runs.discard': call()("Delete an ended run's workspace and the work in it", { run }),
  'runs.unshipped': call<UnshippedRow[]>()('List the work that reached no open or merged pull request', page),
  'runs.ship': call()("Verify an ended run's work as it is, and open a pull request for it", { run }),
};

export const runViews = {
  /** `live` is queued, working and needs-you, oldest first; the others are newest first. */
  runs: view<RunRow, { total: number }>()({
    filter: z
      .enum(['all', 'live', 'queued', 'working', 'needs-you', 'done', 'failed', 'stopped'])
      .default('all'),
    text: z
      .string()
      .max(200)
      .default('')
      .describe('Words of the title or task, an id, or an item such as #12'),
    repo: z.string().optional(),
    role: z.string().optional(),
    backend: z.string().optional(),
    since: z.int().optional(),
    ...page,
  }),
  run: view<never, RunDetail | null>()({ run }),
};
