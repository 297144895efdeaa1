import { actorWrites, hasScopes, permits, sees } from '../access.ts';
import { fullName, timestamp, type Protection, type Repo, type Ruleset } from '../model.ts';
import { notFound, Refusal } from '../replies.ts';
import { rulesFor } from '../rules.ts';
import { commitShape } from './commits.ts';
import { demandWriter, paged, route, type Call } from './route.ts';
import { permissionsShape, repoPage, repoShape, repoUrl, userShape } from './shapes.ts';

function demandPaidPlan(repo: Repo): void {
  if (repo.private && repo.freePlan)
    throw new Refusal(403, 'Upgrade to GitHub Pro or make this repository public to enable this feature.');
}

function branchOf({ world, repo, params }: Call) {
  const name = params.branch!;
  const sha = repo.git.tip(name);
  if (!sha) throw new Refusal(404, 'Branch not found');
  const classic = repo.protections.find(({ branch }) => branch === name);
  return { name, sha, classic, url: `${repoUrl(world, repo)}/branches/${encodeURIComponent(name)}` };
}

const requiredChecks = ({ checks = [] }: Partial<Protection> = {}) => ({
  contexts: checks,
  checks: checks.map((context) => ({ context, app_id: null })),
});

function ruleShapes(repo: Repo, ruleset: Ruleset) {
  const { checks, approvals, methods, mergeQueue } = ruleset;
  const rules = {
    required_status_checks: checks && {
      required_status_checks: checks.map((context) => ({ context })),
      strict_required_status_checks_policy: ruleset.strict ?? false,
    },
    pull_request: (approvals !== undefined || methods) && {
      required_approving_review_count: approvals ?? 0,
      allowed_merge_methods: methods ?? ['merge', 'squash', 'rebase'],
      dismiss_stale_reviews_on_push: ruleset.dismissStale ?? false,
      require_code_owner_review: false,
      require_last_push_approval: false,
      required_review_thread_resolution: false,
    },
    merge_queue: mergeQueue && {
      merge_method: mergeQueue === true ? 'MERGE' : mergeQueue.toUpperCase(),
      grouping_strategy: 'ALLGREEN',
      check_response_timeout_minutes: 60,
      ...{ max_entries_to_build: 5, max_entries_to_merge: 5 },
      ...{ min_entries_to_merge: 1, min_entries_to_merge_wait_minutes: 5 },
    },
    required_signatures: ruleset.signedCommits,
    required_linear_history: ruleset.linearHistory,
  };
  const source = {
    ruleset_source_type: 'Repository',
    ruleset_source: fullName(repo),
    ruleset_id: ruleset.id,
  };
  return Object.entries(rules).flatMap(([type, parameters]) =>
    parameters ? { type, ...(parameters !== true && { parameters }), ...source } : [],
  );
}

export const repoRoutes = [
  route('GET /user', 'user', ({ world, token }) => ({
    ...userShape(world, token.user),
    ...{ name: null, company: null, blog: '', location: null, email: null, hireable: null, bio: null },
    ...{ public_repos: 0, public_gists: 0, followers: 0, following: 0 },
    ...{ created_at: timestamp(0), updated_at: timestamp(0) },
  })),
  route('GET /user/repos', 'user', (call) => {
    const { world, token, query } = call;
    const {
      sort = 'full_name',
      direction = sort === 'full_name' ? 'asc' : 'desc',
      visibility = 'all',
    } = query;
    const key = sort === 'created' ? 'createdAt' : 'pushedAt';
    const rows = [...world.repos.values()]
      .filter((repo) => repo.roles.has(token.user) && sees(token, repo))
      .filter((repo) => visibility === 'all' || repo.private === (visibility === 'private'))
      .sort((a, b) => (sort === 'full_name' ? fullName(a).localeCompare(fullName(b)) : a[key] - b[key]));
    return paged(call, direction === 'asc' ? rows : rows.reverse(), (repo) => repoShape(world, repo, token));
  }),
  route('GET /rate_limit', 'nothing', ({ world, quota, token }) => {
    if (!world.switches.rateLimits) throw new Refusal(404, 'Rate limiting is not enabled.');
    const [core, graphql, search] = (['core', 'graphql', 'search'] as const).map((each) =>
      quota.read(token, each),
    );
    return { resources: { core, graphql, search }, rate: core };
  }),

  route('GET ~', 'metadata', ({ world, repo, token }) => ({
    ...repoShape(world, repo, token),
    subscribers_count: 0,
    temp_clone_token: 'dummy-clone-token',
    network_count: 0,
    // GitHub shows the merge settings only to those who may write the contents.
    ...(permits(token, repo, 'contents', 'write') &&
      actorWrites(repo, token) && {
        allow_merge_commit: repo.methods.includes('merge'),
        allow_squash_merge: repo.methods.includes('squash'),
        allow_rebase_merge: repo.methods.includes('rebase'),
        delete_branch_on_merge: repo.deleteBranchOnMerge,
      }),
  })),
  route('GET ~/collaborators', 'metadata', (call) => {
    const { world, repo, query } = call;
    demandWriter(call, new Refusal(403, 'Must have push access to view repository collaborators.'));
    const rows = [...repo.roles].map(([user, role]) => ({
      ...userShape(world, user),
      role_name: role,
      permissions: permissionsShape(repo, user),
    }));
    const wanted = (query.permission ?? 'pull') as keyof ReturnType<typeof permissionsShape>;
    return paged(
      call,
      rows.filter(({ permissions }) => permissions[wanted]),
      (row) => row,
    );
  }),
  route('GET ~/collaborators/{username}/permission', 'metadata', (call) => {
    const { world, repo, params } = call;
    demandWriter(call, new Refusal(403, 'Must have push access to view collaborator permission.'));
    const user = world.users.get(params.username!.toLowerCase());
    if (!user) throw new Refusal(404, `${params.username} is not a user`);
    const role = repo.roles.get(user) ?? (repo.private || user.type === 'Bot' ? '' : 'read');
    return {
      permission: { maintain: 'write', triage: 'read', '': 'none' }[role as string] ?? role,
      role_name: role,
      user: { ...userShape(world, user), role_name: role, permissions: permissionsShape(repo, user) },
    };
  }),

  route('GET ~/branches/{branch}/protection', 'administration', (call) => {
    const { repo, token } = call;
    demandPaidPlan(repo);
    if (hasScopes(token) && repo.roles.get(token.user) !== 'admin') throw notFound();
    const { classic, url } = branchOf(call);
    if (!classic) throw new Refusal(404, 'Branch not protected');
    const { checks, approvals, strict = false, dismissStale = false } = classic;
    const flag = (name: string, enabled = false) => ({
      [name]: { url: `${url}/protection/${name}`, enabled },
    });
    return {
      url: `${url}/protection`,
      ...(checks && { required_status_checks: { strict, ...requiredChecks(classic) } }),
      ...(approvals !== undefined && {
        required_pull_request_reviews: {
          required_approving_review_count: approvals,
          dismiss_stale_reviews: dismissStale,
          require_code_owner_reviews: false,
        },
      }),
      ...flag('enforce_admins', classic.enforceAdmins),
      ...flag('required_signatures', classic.signedCommits),
      required_linear_history: { enabled: classic.linearHistory ?? false },
    };
  }),
  route('GET ~/branches/{branch}', 'contents', (call) => {
    const { world, repo } = call;
    const { name, sha, classic, url } = branchOf(call);
    const level = !classic?.checks ? 'off' : classic.enforceAdmins ? 'everyone' : 'non_admins';
    return {
      name,
      commit: commitShape(world, repo, sha),
      protected: rulesFor(repo, name).any,
      // Approvals and "strict" are not shown here: only the protection route, which takes an admin, has them.
      protection: {
        enabled: classic !== undefined,
        required_status_checks: { enforcement_level: level, ...requiredChecks(classic) },
      },
      protection_url: `${url}/protection`,
      _links: { self: url, html: `${repoPage(world, repo)}/tree/${name}` },
    };
  }),
  route('GET ~/rules/branches/{branch}', 'metadata', (call) => {
    const { repo, params } = call;
    demandPaidPlan(repo);
    const rulesets = repo.rulesets.filter(({ branch }) => branch === params.branch);
    return paged(
      call,
      rulesets.flatMap((ruleset) => ruleShapes(repo, ruleset)),
      (rule) => rule,
    );
  }),
];
