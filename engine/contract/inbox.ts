import { z } from 'zod';
import type { PeriodSpend } from './app.ts';
import type { Destination } from './destination.ts';
import { body, call, page, view } from './define.ts';
import { INBOX_KIND_IDS, type InboxKind } from './inbox-kinds.ts';
import type { ItemRow } from './items.ts';
import type { RunRow } from './runs.ts';
import type { Action } from './shared.ts';

/** The `incidents.*` calls. */
export type InboxActionId = 'fix' | 'acknowledge' | 'unacknowledge';

/** Which kind of cause an entry has. It begins the entry's stored id. */
export type InboxSource =
  | 'item'
  | 'task'
  | 'failed'
  | 'stall'
  | 'approvals'
  | 'sign-in'
  | 'unready'
  | 'budget'
  | 'red'
  | 'e2e'
  | 'settings'
  | 'unread'
  | 'unverified'
  | 'write'
  | 'decision'
  | 'reported';

export interface InboxEntry {
  /** The same for as long as its cause lasts. */
  id: string;
  source: InboxSource;
  kind: InboxKind;
  title: string;
  why: string;
  repo: string | null;
  since: number;
  /** How many other items and runs wait behind it. */
  unblocks: number;
  destination: Destination;
  snoozedUntil: number | null;
  acknowledgedAt: number | null;
  /** The actions of these are the entry's too. An incident's run is the one that failed, or that is fixing it. */
  item: ItemRow | null;
  run: RunRow | null;
  actions: Action<InboxActionId>[];
}

export interface AwayReport {
  merged: { total: number; latest: { ref: string; title: string }[] };
  runs: { done: number; failed: number };
  spent: Pick<PeriodSpend, 'used' | 'unpricedTokens'>;
  stuck: { total: number; latest: Pick<InboxEntry, 'id' | 'title' | 'why' | 'destination'>[] };
}

const entry = z.string().min(1).max(500).describe('The id of an Inbox entry');
const LONGEST_SNOOZE_MINUTES = 90 * 24 * 60;

export const inboxCalls = {
  'inbox.list': call<InboxEntry[]>()('List what waits for you, most unblocking first', {}),
  'inbox.snooze': call()('Hide an entry for a time, or until it has news; 0 brings it back', {
    entry,
    minutes: z.int().min(0).max(LONGEST_SNOOZE_MINUTES, 'An entry can be snoozed for at most 90 days'),
  }),
  'inbox.away': call<AwayReport>()('What merged, what it cost and what is stuck, since a time', {
    since: z.int().min(0).describe('In milliseconds since 1970'),
  }),
  'incidents.acknowledge': call()('File an incident away, or put it back', {
    entry,
    acknowledged: z.boolean().default(true),
  }),
  'incidents.fix': call<{ run: string }>()('Have an agent fix the cause of an incident', {
    entry,
    note: z.string().trim().max(4000).default(''),
  }),
  'incidents.report': call()('Keep an action that failed in the Inbox', {
    action: z.string().trim().min(1).max(500),
    reason: body.trim().min(1),
  }),
};

export const inboxViews = {
  /** `incidents` also lists those that are acknowledged or snoozed. */
  inbox: view<InboxEntry, { total: number }>()({
    shelf: z.enum(['waiting', 'snoozed', 'incidents']).default('waiting'),
    kind: z.enum(INBOX_KIND_IDS).optional(),
    ...page,
  }),
};
