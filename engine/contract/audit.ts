import { z } from 'zod';
import { MAX_QUERY_LENGTH } from './audit-words.ts';
import { call, page, view } from './define.ts';
import { messageOf, SkepError } from './errors.ts';
import type { Actor } from './intents.ts';

/** The one place that says which actions are sensitive. It is asked on reading, so a change covers old entries too. */
const SENSITIVE = [
  // What Skep may do, where, and as whom.
  /^(settings|level|account|gateway)\./,
  /^(repo\.(added|removed|renamed|replaced)|backend\.signed-in|push\.changed)$/,
  // A guard that fired, or that was lifted.
  /^(sentinel|approve-workflows)\./,
  /\.(approved|accepted|ticked)$/,
  /^(pull\.(cleared|adopted)|run\.(host-allowed|host-refused|permitted|opened-in-editor))$/,
  // Records that were destroyed, or taken out.
  /\.(discarded|pruned|exported)$/,
];

export function isSensitive(action: string): boolean {
  return SENSITIVE.some((pattern) => pattern.test(action));
}

/** Only compiles it: running a user's pattern is for the reader thread. */
export function compilePattern(source: string): RegExp {
  let fault = '';
  // Unicode mode knows \p{L}, but refuses such everyday escapes as \-.
  for (const flags of ['imu', 'im']) {
    try {
      return new RegExp(source, flags);
    } catch (error) {
      fault = messageOf(error).split(': ').at(-1)!;
    }
  }
  throw new SkepError(
    'invalid',
    `The pattern is not valid: ${fault}. Put \\ before a character such as ( [ * + to find it as it is.`,
  );
}

export const auditFilter = {
  query: z.string().trim().max(MAX_QUERY_LENGTH).optional().describe('Words, any of which, or a /pattern/'),
  actor: z.enum(['owner', 'skep', 'agent']).optional(),
  repo: z.string().min(1).optional(),
  sensitive: z.boolean().optional(),
  hours: z.int().min(1).max(1_000_000).optional().describe('Only the last so many hours'),
  until: z.iso.date('Expected a date such as 2030-01-31').optional().describe('Only that day and before'),
};
const filterSchema = z.strictObject(auditFilter);
export type AuditFilter = z.output<typeof filterSchema>;

export interface AuditEntry {
  id: number;
  at: number;
  actor: Actor;
  action: string;
  sensitive: boolean;
  repo: string | null;
  /** Such as `acme/api#12`. */
  item: string | null;
  run: string | null;
  text: string;
}

export interface AuditMatches {
  /** The matches so far. */
  total: number;
  /** The share of the log that has been searched, from 0 to 1. */
  searched: number;
  /** Why the search was refused or stopped. */
  problem: string | null;
}

export interface SavedSearch {
  id: number;
  name: string;
  filter: AuditFilter;
}

const name = z.string().trim().min(1, 'A name is needed').max(60, 'A name holds at most 60 characters');

export const auditCalls = {
  'audit.search': call<{ entries: AuditEntry[]; total: number }>()(
    'Search the audit log, newest first, and count the matches',
    { ...auditFilter, ...page },
  ),
  'audit.export': call<{ entries: number }>()('Write the matching entries to a new JSONL file', {
    ...auditFilter,
    path: z.string().min(1),
  }),
  'audit.searches': call<SavedSearch[]>()('List the saved searches of the audit log', {}),
  'audit.saveSearch': call<{ id: number }>()('Save a search of the audit log', {
    name,
    filter: filterSchema,
  }),
  'audit.renameSearch': call()('Rename a saved search', { id: z.int(), name }),
  'audit.deleteSearch': call()('Delete a saved search', { id: z.int() }),
};

export const auditViews = {
  audit: view<AuditEntry, AuditMatches>()({ ...auditFilter, ...page }),
  auditGlance: view<never, { today: number; sensitive: number }>()({}),
  auditRetention: view<never, { days: number }>()({}),
  auditSearches: view<SavedSearch, null>()({}),
};
