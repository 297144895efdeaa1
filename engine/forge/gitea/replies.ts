import { z } from 'zod';
import type { ForgeCheck } from '../../contract/items.ts';
import { MERGE_METHODS, type MergeMethod } from '../../contract/settings.ts';
import type { ForgeComment, ForgeItem } from '../forge.ts';

/** Gitea writes an empty list as null. */
export function listOf<Row extends z.ZodType>(row: Row): z.ZodType<NonNullable<z.output<Row>>[]> {
  return z
    .array(row.nullable())
    .nullish()
    .transform((rows) => (rows ?? []).filter((value) => value !== null && value !== undefined));
}

export const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));

export const anything = z.unknown();
export const user = z.object({ id: z.number(), login: z.string() });
export const label = z.object({ id: z.number(), name: z.string() });

export const repository = z.object({
  id: z.number(),
  full_name: z.string(),
  owner: user,
  default_branch: z.string(),
  private: z.boolean(),
  /** Public, but under an owner that only signed-in users can see. */
  internal: z.boolean().default(false),
  empty: z.boolean(),
  archived: z.boolean(),
  mirror: z.boolean(),
  has_issues: z.boolean(),
  has_pull_requests: z.boolean(),
  external_tracker: z.unknown().optional(),
  default_merge_style: z.string().default('merge'),
  allow_merge_commits: z.boolean().default(true),
  allow_squash_merge: z.boolean().default(true),
  allow_rebase: z.boolean().default(true),
  permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
});
export type Repository = z.output<typeof repository>;

export function canPush(row: Repository): boolean {
  return row.permissions.push && !row.archived && !row.mirror;
}

export function mergeMethodsOf(row: Repository): MergeMethod[] {
  const allowed = {
    merge: row.allow_merge_commits,
    squash: row.allow_squash_merge,
    rebase: row.allow_rebase,
  };
  const isDefault = (method: MergeMethod): number => Number(method === row.default_merge_style);
  return MERGE_METHODS.filter((method) => allowed[method]).sort((a, b) => isDefault(b) - isDefault(a));
}

const authored = z.object({
  id: z.number(),
  user: user.nullable(),
  original_author: z.string().default(''),
  body: z.string(),
  created_at: time,
});

const item = authored.extend({
  number: z.number(),
  title: z.string(),
  state: z.enum(['open', 'closed']),
  labels: listOf(label),
  assignees: listOf(user),
  html_url: z.string(),
  updated_at: time,
});

export const issue = item.extend({ pull_request: z.object({}).nullish() });
export type Issue = z.output<typeof issue>;

/** `ref` turns into refs/pull/N/head once the branch is deleted; `label` stays the branch's name. */
const side = z.object({ label: z.string(), sha: z.string(), repo_id: z.number() });

export const pull = item.extend({
  merged: z.boolean(),
  mergeable: z.boolean(),
  draft: z.boolean().default(false),
  head: side,
  base: side,
});
export type Pull = z.output<typeof pull>;

export const dependency = issue.extend({ repository: z.object({ full_name: z.string() }) });

export const comment = authored;

const status = z.object({
  id: z.number(),
  context: z.string(),
  status: z.string(),
  target_url: z.string(),
  description: z.string().nullish(),
});
export const statuses = z.object({ statuses: listOf(status) }).transform((combined) => combined.statuses);

/** A migration puts strangers' text under the name of whoever ran it, who must not lend it their trust. */
function authorOf(row: z.output<typeof authored>): string {
  return row.original_author ? `${row.original_author} (imported)` : (row.user?.login ?? 'Ghost');
}

export function fromIssue(row: z.output<typeof item>): ForgeItem {
  return {
    kind: 'issue',
    number: row.number,
    title: row.title,
    body: row.body,
    author: authorOf(row),
    state: row.state,
    labels: [...new Set(row.labels.map(({ name }) => name))],
    assignees: row.assignees.map(({ login }) => login),
    url: row.html_url,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    pull: null,
    // Gitea's own accounts, such as that of Actions, have ids below that of Ghost.
    ...(row.user && row.user.id < -1 && !row.original_author && { byBot: true }),
  };
}

export function fromPull(row: Pull): ForgeItem {
  // Gitea calls every draft unmergeable, whether or not it conflicts.
  const mergeable = row.draft || row.state !== 'open' ? null : row.mergeable;
  return {
    ...fromIssue(row),
    kind: 'pr',
    state: row.merged ? 'merged' : row.state,
    pull: {
      headSha: row.head.sha,
      headRef: row.head.label,
      baseRef: row.base.label,
      fromFork: row.head.repo_id !== row.base.repo_id,
      draft: row.draft,
      mergeable,
      ...(mergeable === false && { mayBeChecking: true }),
    },
  };
}

export function fromComment(row: z.output<typeof comment>): ForgeComment {
  return { id: String(row.id), author: authorOf(row), body: row.body, createdAt: row.created_at };
}

const CHECK_STATES: Record<string, ForgeCheck['state']> = {
  success: 'passed',
  skipped: 'skipped',
  failure: 'failed',
  error: 'failed',
  warning: 'failed',
};

export function fromStatus(row: z.output<typeof status>, server: string): ForgeCheck {
  // Gitea's own Actions give a path, with no host.
  const url = row.target_url ? URL.parse(row.target_url, server) : null;
  return {
    name: row.context,
    state: CHECK_STATES[row.status] ?? 'pending',
    url: url && /^https?:$/.test(url.protocol) ? url.href : null,
  };
}
