import { z } from 'zod';
import { MERGE_METHODS, type MergeMethod } from '../../contract/settings.ts';
import type { BranchRules } from '../forge.ts';
import { encodePath, type GitHubClient } from './client.ts';
import * as reply from './replies.ts';

const rule = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_status_checks: z.array(z.object({ context: z.string() })).optional(),
      strict_required_status_checks_policy: z.boolean().optional(),
      required_approving_review_count: z.number().optional(),
      allowed_merge_methods: z.array(z.string()).optional(),
    })
    .default({}),
});
type Rule = z.output<typeof rule>;

const setting = z.object({ enabled: z.boolean() }).optional();
const protection = z.object({
  required_status_checks: z.object({ strict: z.boolean().optional() }).nullish(),
  required_pull_request_reviews: z
    .object({ required_approving_review_count: z.number().optional() })
    .nullish(),
  required_signatures: setting,
  required_linear_history: setting,
});

/** Rulesets and classic protection together: the stricter of the two holds. */
export async function readRules(client: GitHubClient, name: string): Promise<BranchRules> {
  const path = encodePath(name);
  // Reading the branch first also shows that a refusal below is about the feature, not the repository.
  const branch = await client.find(`~/branches/${path}`, reply.branch);
  const rules =
    (await client.ifOffered('rulesets', async () => {
      const all: Rule[] = [];
      for await (const page of client.pages(`~/rules/branches/${path}`, z.array(rule))) all.push(...page);
      return all;
    })) ?? [];
  const isClassic = branch?.protected && branch.protection?.enabled !== false;
  // Only administrators may read this, and only they can be let past it.
  const classic = isClassic
    ? await client.ifOffered(`protection ${name}`, () =>
        client.request('GET', `~/branches/${path}/protection`, protection),
      )
    : null;

  const has = (type: string): boolean => rules.some((rule) => rule.type === type);
  const parameters = rules.map((rule) => rule.parameters);
  const classicChecks = isClassic ? branch.protection?.required_status_checks : undefined;
  const linear = has('required_linear_history') || classic?.required_linear_history?.enabled;
  const allows = (method: MergeMethod): boolean =>
    !(linear && method === 'merge') &&
    parameters.every((rule) => rule.allowed_merge_methods?.includes(method) ?? true);
  const methods = MERGE_METHODS.filter(allows);
  return {
    requiredChecks: [
      ...new Set([
        ...(classicChecks && classicChecks.enforcement_level !== 'off' ? classicChecks.contexts : []),
        ...parameters.flatMap((rule) => rule.required_status_checks ?? []).map(({ context }) => context),
      ]),
    ],
    requiredApprovals: Math.max(
      classic?.required_pull_request_reviews?.required_approving_review_count ?? 0,
      ...parameters.map((rule) => rule.required_approving_review_count ?? 0),
    ),
    strict:
      classic?.required_status_checks?.strict === true ||
      parameters.some((rule) => rule.strict_required_status_checks_policy),
    mergeQueue: has('merge_queue'),
    signedCommits: has('required_signatures') || classic?.required_signatures?.enabled === true,
    mergeMethods: methods.length === MERGE_METHODS.length ? null : methods,
  };
}
