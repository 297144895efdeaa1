import { z } from 'zod';
import { runId as run } from './conversation.ts';
import { call } from './define.ts';

export const ROUND_NAMES = { setup: 'Set-up', agent: 'Agent', verify: 'Verify' };

/** One process in a run's terminal. */
export interface LogRound {
  /** Null for output that belongs to no recorded process. */
  kind: keyof typeof ROUND_NAMES | null;
  startedAt: number | null;
  exitCode: number | null;
  /** Pages are numbered from 0 through the whole log, and each round begins a new one. */
  firstPage: number;
  pages: number;
}

export interface LogPage {
  /** Empty when the run has printed nothing, or its log is no longer kept. */
  rounds: LogRound[];
  /** The log outgrew its limit, and its beginning is gone. */
  isTrimmed: boolean;
  page: number;
  text: string;
}

/** Searches are literal and ignore case. */
export function logPattern(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
}

const page = z.int().min(0);

export const logCalls = {
  'logs.read': call<LogPage>()("Read a page of a run's log as plain text; by default the last", {
    run,
    page: page.optional(),
  }),
  'logs.find': call<{ page: number | null }>()(
    "Find the nearest page of a run's log that holds some text, going round at the end",
    { run, query: z.string().min(1).max(500), from: page.default(0), backwards: z.boolean().default(false) },
  ),
  'logs.export': call()("Write a run's whole log as plain text to a new file", {
    run,
    path: z.string().min(1),
  }),
};
