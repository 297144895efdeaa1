import type { z } from 'zod';
import { body, call, title } from './define.ts';

export interface ItemText {
  item: string | null;
  title: string;
  body: string;
  comments: { author: string; body: string }[];
}

/** What an agent may ask of Skep, over MCP or with `skep tool`. */
export const tools = {
  read_item: call<ItemText>()(
    'Read the issue or task that you are working on, with its trusted comments',
    {},
  ),
  comment: call<{ queued: true }>()('Post a comment on the issue that you are working on', {
    body: body.trim().min(1),
  }),
  report_progress: call<{ recorded: true }>()('Tell the owner in a few words what you are doing now', {
    message: title,
  }),
  report_blocker: call<{ recorded: true }>()(
    'Say that you cannot go on without the owner, and why. End your turn afterwards; nothing will be pushed',
    { reason: body.trim().min(1).max(2000) },
  ),
  describe_change: call<{ recorded: true }>()(
    'Set the title and summary of the pull request that Skep will open',
    {
      title,
      summary: body.max(20_000),
    },
  ),
};

export type ToolName = keyof typeof tools;
export type ToolInput<Name extends ToolName> = z.output<(typeof tools)[Name]['input']>;
export type ToolOutput<Name extends ToolName> = (typeof tools)[Name]['output'];
