import { z } from 'zod';
import { call, view } from './define.ts';
import type { ApprovalRule } from './merge-settings.ts';
import type { Concern } from './runs.ts';

export const MOST_APPROVALS_SHOWN = 200;

/** One thing that Skep or an agent would do, and that waits for the owner's yes. */
export interface ApprovalRow {
  /** Stands for exactly this text or commit. A new commit gets a new id. */
  id: string;
  action: ApprovalRule['action'];
  /** Such as "Post a comment". */
  what: string;
  repo: string;
  item: string | null;
  /** The title of its item, or else of its run. */
  about: string;
  run: string | null;
  role: string | null;
  /** Of the issue that would be opened. */
  title: string | null;
  /** All that would be posted. */
  text: string | null;
  /** What would be pushed or merged. */
  sha: string | null;
  concerns: Concern[];
  since: number;
}

export interface ApprovalResult {
  id: string;
  refusal: string | null;
}

const ids = z.array(z.string().max(400)).min(1).max(MOST_APPROVALS_SHOWN).describe('Each is tried by itself');

export const approvalCalls = {
  'approvals.list': call<ApprovalRow[]>()('List what waits for your yes, oldest first', {}),
  'approvals.approve': call<ApprovalResult[]>()('Say yes to these', { ids }),
  'approvals.reject': call<ApprovalResult[]>()('Say no to these. A rejected push ends its run', { ids }),
};

export const approvalViews = {
  approvals: view<ApprovalRow, { total: number }>()({
    limit: z.int().min(1).max(MOST_APPROVALS_SHOWN).default(MOST_APPROVALS_SHOWN),
  }),
};
