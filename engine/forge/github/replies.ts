import { z } from 'zod';
import { MERGE_METHODS, type MergeMethod } from '../../contract/settings.ts';
import type { ForgeComment, ForgeItem } from '../forge.ts';

export const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
export const anything = z.unknown();
export const user = z.object({ login: z.string(), type: z.string().optional() });
export const label = z.object({ id: z.number(), name: z.string() });

export const repository = z.object({
  id: z.number(),
  full_name: z.string(),
  owner: user,
  description: text,
  default_branch: z.string(),
  private: z.boolean(),
  archived: z.boolean().default(false),
  size: z.number().optional(),
  /** Pull requests count too. */
  open_issues_count: z.number(),
  pushed_at: time.nullish(),
  // Shown only to those who can push.
  allow_merge_commit: z.boolean().default(true),
  allow_squash_merge: z.boolean().default(true),
  allow_rebase_merge: z.boolean().default(true),
  permissions: z.object({ push: z.boolean() }).optional(),
});
export type Repository = z.output<typeof repository>;

export function mergeMethodsOf(row: Repository): MergeMethod[] {
  const allowed = {
    merge: row.allow_merge_commit,
    squash: row.allow_squash_merge,
    rebase: row.allow_rebase_merge,
  };
  return MERGE_METHODS.filter((method) => allowed[method]);
}

export const comment = z.object({ id: z.number(), user: user.nullable(), body: text, created_at: time });

const item = comment.extend({
  number: z.number(),
  title: z.string(),
  state: z.enum(['open', 'closed']),
  labels: z.array(z.union([z.string(), label.transform(({ name }) => name)])),
  assignees: z.array(user).nullish(),
  author_association: z.string().optional(),
  html_url: z.string(),
  updated_at: time,
});

export const issue = item.extend({
  pull_request: z.object({}).nullish(),
  repository_url: z.string(),
  sub_issues_summary: z.object({ total: z.number(), completed: z.number() }).nullish(),
  issue_dependencies_summary: z.object({ blocked_by: z.number(), total_blocked_by: z.number() }).nullish(),
});
export type Issue = z.output<typeof issue>;
export const issues = z.array(issue);

/** `repo` is null once a fork is deleted. */
const side = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullable() });

export const pull = item.extend({
  node_id: z.string(),
  merged_at: time.nullable(),
  draft: z.boolean().default(false),
  head: side,
  base: side,
  /** Not in lists. */
  mergeable: z.boolean().nullish(),
  mergeable_state: z.string().nullish(),
  stack: z.object({}).nullish(),
});
export type Pull = z.output<typeof pull>;
export const pulls = z.array(pull);

export const branch = z.object({
  commit: z.object({ sha: z.string() }),
  protected: z.boolean(),
  protection: z
    .object({
      enabled: z.boolean().optional(),
      required_status_checks: z
        .object({ enforcement_level: z.string().optional(), contexts: z.array(z.string()) })
        .optional(),
    })
    .optional(),
});

export function authorOf(row: { user: z.output<typeof user> | null }): string {
  return row.user?.login ?? 'ghost';
}

/**
 * A person's repository has no writers but its owner and collaborators. In an organisation's, a member who hides
 * the membership reads as a stranger, so there the association proves nothing.
 */
function isOutsider(row: z.output<typeof item>, home: Repository): boolean {
  if (!row.user || row.author_association === 'MANNEQUIN') return true;
  const stranger = /^(NONE|CONTRIBUTOR|FIRST_TIMER|FIRST_TIME_CONTRIBUTOR)$/.test(
    row.author_association ?? '',
  );
  return stranger && home.owner.type === 'User' && row.user.type !== 'Bot';
}

export function fromIssue(row: z.output<typeof item>, home: Repository): ForgeItem {
  return {
    kind: 'issue',
    number: row.number,
    title: row.title,
    body: row.body,
    author: authorOf(row),
    state: row.state,
    labels: row.labels,
    assignees: (row.assignees ?? []).map(({ login }) => login),
    url: row.html_url,
    createdAt: row.created_at,
    updatedAt: row.updated_at,
    pull: null,
    ...(row.user?.type === 'Bot' && { byBot: true }),
    ...(isOutsider(row, home) && { byOutsider: true }),
  };
}

export function isFromFork({ head, base }: Pull): boolean {
  return head.repo?.id !== base.repo?.id;
}

export function fromPull(row: Pull, home: Repository): ForgeItem {
  return {
    ...fromIssue(row, home),
    kind: 'pr',
    state: row.merged_at === null ? row.state : 'merged',
    pull: {
      headSha: row.head.sha,
      headRef: row.head.ref,
      baseRef: row.base.ref,
      fromFork: isFromFork(row),
      draft: row.draft,
      mergeable: row.state === 'open' ? (row.mergeable ?? null) : null,
    },
  };
}

export function fromComment(row: z.output<typeof comment>): ForgeComment {
  return { id: String(row.id), author: authorOf(row), body: row.body, createdAt: row.created_at };
}
