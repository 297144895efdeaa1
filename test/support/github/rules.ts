import { userWrites } from './access.ts';
import type { Method, Protection, Pull, Repo, Review, Ruleset, User } from './model.ts';

const latest = <Row>(rows: Row[], key: (row: Row) => unknown) => [
  ...new Map(rows.map((row) => [key(row), row])).values(),
];

export const latestStatuses = (repo: Repo, sha: string) =>
  latest(
    repo.statuses.filter((status) => status.sha === sha),
    (status) => status.context,
  );

export const latestCheckRuns = (repo: Repo, sha: string) =>
  latest(
    repo.checkRuns.filter((run) => run.sha === sha),
    (run) => run.name,
  );

type Outcome = 'success' | 'pending' | 'failure';

export function outcomes(repo: Repo, sha: string): { name: string; outcome: Outcome }[] {
  const ofRun = (conclusion: string | null): Outcome =>
    !conclusion ? 'pending' : ['success', 'skipped', 'neutral'].includes(conclusion) ? 'success' : 'failure';
  return [
    ...latestCheckRuns(repo, sha).map(({ name, conclusion }) => ({ name, outcome: ofRun(conclusion) })),
    ...latestStatuses(repo, sha).map(({ context, state }) => ({
      name: context,
      outcome: state === 'error' ? 'failure' : state,
    })),
  ];
}

/** Pending when there is nothing at all. */
export function combine(states: string[]): Outcome {
  if (states.includes('failure') || states.includes('error')) return 'failure';
  return states.length === 0 || states.includes('pending') ? 'pending' : 'success';
}

/** What holds for a branch. Classic protection exempts an admin unless it says otherwise. */
export function rulesFor(repo: Repo, branch: string, actor?: User) {
  const admin = actor && repo.roles.get(actor) === 'admin';
  const all: Partial<Protection & Ruleset>[] = [
    ...repo.protections.filter((rules) => rules.enforceAdmins || !admin),
    ...repo.rulesets,
  ].filter((rules) => rules.branch === branch);
  const queue = all.find((rules) => rules.mergeQueue)?.mergeQueue;
  const allows = (method: Method) =>
    all.every(
      (rules) => (rules.methods?.includes(method) ?? true) && !(rules.linearHistory && method === 'merge'),
    );
  return {
    any: all.length > 0,
    checks: all.flatMap((rules) => rules.checks ?? []),
    approvals: Math.max(0, ...all.map((rules) => rules.approvals ?? 0)),
    needsPull: all.some((rules) => rules.approvals !== undefined || rules.methods || rules.mergeQueue),
    strict: all.some((rules) => rules.strict),
    dismissStale: all.some((rules) => rules.dismissStale),
    signedCommits: all.some((rules) => rules.signedCommits),
    queueMethod: queue === true ? 'merge' : queue || null,
    allows,
  };
}

/** Each reviewer's last word for or against. */
export const opinions = ({ pull }: Pull): Review[] =>
  latest(
    pull.reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING'),
    (review) => review.user,
  );

export function reviewDecision(item: Pull, actor?: User) {
  const { approvals, needsPull } = rulesFor(item.repo, item.pull.base, actor);
  const states = opinions(item).flatMap(({ user, state }) => (userWrites(item.repo, user) ? state : []));
  if (needsPull && states.includes('CHANGES_REQUESTED')) return 'CHANGES_REQUESTED';
  if (approvals === 0) return null;
  return states.filter((state) => state === 'APPROVED').length >= approvals ? 'APPROVED' : 'REVIEW_REQUIRED';
}

export const baseTip = ({ repo, pull }: Pull) => repo.git.tip(pull.base) ?? pull.baseSha;
export const isBehind = (item: Pull) => item.repo.git.commits(item.pull.headSha, baseTip(item)).length > 0;
export const conflicts = (item: Pull) => !item.repo.git.mergedTree(baseTip(item), item.pull.headSha);

/** Why the branch's rules keep this pull request out, or null. */
export function brokenRule(item: Pull, actor?: User): string | null {
  const rules = rulesFor(item.repo, item.pull.base, actor);
  const results = outcomes(item.repo, item.pull.headSha);
  const outdated = rules.strict && !rules.queueMethod && isBehind(item);
  for (const name of rules.checks) {
    const own = results.filter((result) => result.name === name).map(({ outcome }) => outcome);
    if (own.length === 0 || outdated) return `Required status check "${name}" is expected.`;
    if (combine(own) !== 'success')
      return `Required status check "${name}" is ${combine(own) === 'failure' ? 'failing' : 'pending'}.`;
  }
  const decision = reviewDecision(item, actor);
  if (decision === 'CHANGES_REQUESTED') return '1 review requesting changes by reviewers with write access.';
  if (decision === 'REVIEW_REQUIRED')
    return `At least ${rules.approvals} approving review is required by reviewers with write access.`;
  return rules.signedCommits ? 'Commits must have verified signatures.' : null;
}

/** The first question about a pair of commits only starts the work, and is answered "unknown". */
export function askMergeState(item: Pull): string {
  const { repo, pull } = item;
  const pair = `${pull.headSha} ${baseTip(item)}`;
  const known = pull.askedAbout === pair;
  pull.askedAbout = pair;
  if (!known || item.state === 'closed') return 'unknown';
  if (conflicts(item)) return 'dirty';
  if (pull.draft) return 'draft';
  const rules = rulesFor(repo, pull.base);
  if (rules.strict && rules.checks.length > 0 && !rules.queueMethod && isBehind(item)) return 'behind';
  if (brokenRule(item)) return 'blocked';
  return outcomes(repo, pull.headSha).every(({ outcome }) => outcome === 'success') ? 'clean' : 'unstable';
}
