import { z } from 'zod';
import { body, call, commitSha, page, view } from './define.ts';
import type { Diff } from './diff.ts';
import type { Action, HistoryEntry } from './shared.ts';

export type RunState = 'queued' | 'working' | 'needs-you' | 'done' | 'failed' | 'stopped';
export type RunStep = 'prepare' | 'setup' | 'agent' | 'collect' | 'verify' | 'push' | 'open' | 'finished';

/** What a run needs from the owner: keys in its live terminal, a note to go on with, or a yes to a push. */
export type RunWait = 'terminal' | 'answer' | 'approval';

export const LIVE_STATES = ['queued', 'working', 'needs-you'] as const satisfies RunState[];

/**
 * - `watch`: show the terminal
 * - `review`: show the change with its concerns, from where `runs.approve` sends it on
 * - `retry`, `stop`, `discard`: the calls of those names
 */
export type RunActionId = 'watch' | 'review' | 'retry' | 'stop' | 'discard';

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
}

const run = z.string().trim().toLowerCase().min(1, 'Name a run by its id');

export const runCalls = {
  'runs.list': call<RunRow[]>()('List runs, newest first', {}),
  'runs.start': call<{ run: string }>()('Have an agent do a task that has no issue', {
    repo: z.string(),
    task: body.trim().min(1, 'Describe the task'),
  }),
  'runs.stop': call()('Stop a run and keep its work', { run }),
  'runs.retry': call()('Send a run back to its agent, in the same workspace', { run, note: body.optional() }),
  'runs.approve': call()('Let a commit with concerns be pushed', { run, headSha: commitSha }),
  'runs.diff': call<Diff>()('What a run has committed', { run }),
  'runs.discard': call()("Delete an ended run's workspace and the work in it", { run }),
};

export const runViews = {
  /** `live` is queued, working and needs-you, oldest first; the others are newest first. */
  runs: view<RunRow, { total: number }>()({
    filter: z.enum(['all', 'live', 'needs-you', 'done', 'failed', 'stopped']).default('all'),
    ...page,
  }),
  run: view<never, RunDetail | null>()({ run }),
};
