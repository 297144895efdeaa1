import { z } from 'zod';
import { body, call, title } from './define.ts';

export interface ItemText {
  item: string | null;
  title: string;
  body: string;
  comments: { author: string; body: string }[];
}

const VERDICTS = ['approve', 'changes', 'human', 'reject'] as const;
export type Verdict = (typeof VERDICTS)[number];

const finding = {
  title,
  priority: z.enum(['P0', 'P1', 'P2', 'P3']).default('P2').describe('P0 must be mended at once; P3 is minor'),
  detail: body.max(10_000).default(''),
  path: z.string().min(1).max(1000).optional(),
  line: z.int().min(1).optional(),
};

export interface Queued {
  queued: true;
  /** Set when it goes out only after the owner's yes. */
  waits?: string;
}

/** What an agent may ask of Skep, over MCP or with `skep tool`. */
export const tools = {
  read_item: call<ItemText>()(
    'Read the issue or task that you are working on, with its trusted comments',
    {},
  ),
  comment: call<Queued>()('Post a comment on the issue that you are working on', {
    body: body.trim().min(1),
  }),
  request_label: call<Queued>()('Ask for a label on the issue that you are working on', {
    label: z.string().trim().min(1).max(50),
  }),
  file_issue: call<Queued>()('File an issue in this repository, for a problem outside your task', {
    title,
    body: body.trim().min(1),
  }),
  record_finding: call<{ recorded: true }>()(
    'Record a problem for the owner. It stays on their computer',
    finding,
  ),
  submit_review: call<{ recorded: true }>()('Give your verdict on the commit that you were asked to review', {
    verdict: z.enum(VERDICTS).describe('`human` leaves it to the owner'),
    summary: body.max(10_000).default(''),
    findings: z.array(z.strictObject(finding)).max(50).default([]),
  }),
  submit_decision: call<{ recorded: true }>()('Give your pick, if you were asked to decide about an item', {
    move: z.string().trim().min(1).max(40).describe('One of the moves that the task lists'),
    why: title,
    message: z.string().trim().max(1000).default('').describe('For an agent, where the move needs one'),
  }),
  ask_owner: call<{ recorded: true; next: string }>()(
    'Ask the owner a question. End your turn afterwards; you will be resumed with the answer',
    {
      question: body.trim().min(1).max(2000),
      options: z
        .array(title)
        .max(10)
        .default([])
        .describe('Likely answers, which the owner can pick with a click'),
    },
  ),
  report_progress: call<{ recorded: true }>()('Tell the owner in a few words what you are doing now', {
    message: title,
  }),
  report_blocker: call<{ recorded: true; next: string }>()(
    'Say that you cannot go on without the owner, and why. End your turn afterwards; nothing will be pushed',
    { reason: body.trim().min(1).max(2000) },
  ),
  describe_change: call<{ recorded: true }>()(
    'Set the title and summary of the pull request that Skep will open',
    {
      title,
      summary: body.max(20_000),
      remaining: body
        .trim()
        .max(5_000)
        .optional()
        .describe(
          'Only for a partial fix: what is left to do. The issue then stays open. Empty takes it back',
        ),
    },
  ),
};

export type ToolName = keyof typeof tools;
export type ToolInput<Name extends ToolName> = z.output<(typeof tools)[Name]['input']>;
export type ToolOutput<Name extends ToolName> = (typeof tools)[Name]['output'];
