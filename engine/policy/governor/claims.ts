import { rightOf, roleData, type Mode } from '../../contract/levels.ts';
import type { Role } from '../../contract/settings.ts';
import { assignmentOf } from '../assignment.ts';
import { queueCadence, surveyCadence } from '../cadence.ts';
import { PINNED } from '../lanes.ts';
import { sharedPath } from '../leases.ts';
import { surveyOutcome } from '../surveys.ts';
import type { Agenda } from './agenda.ts';
import { pauseOn, shortage, spentBudget, unattendedObstacle, usableBackend } from './obstacles.ts';
import type { Candidate, Claim, GovernorState, Obstacle, RepoState } from './state.ts';

/** A repository that has had no turn for this long goes first, however urgent the others' issues are. */
const NEGLECT_MS = 24 * 60 * 60_000;
/** How many leased issues of one lane are passed over in the search for one that can start. */
const LOOK_AHEAD = 100;

type Holder = Pick<Candidate, 'ref' | 'paths'>;

/** Who would do new, unasked work, or why nobody can now. */
function worker(
  state: GovernorState,
  agenda: Agenda,
  repo: RepoState,
  role: Role,
): Pick<Claim, 'backend' | 'model'> | Obstacle {
  const obstacle =
    pauseOn(state, repo, role) ??
    spentBudget(state, repo) ??
    shortage(state) ??
    unattendedObstacle(state, repo, agenda.slotsUsed);
  if (obstacle) return obstacle;
  const usual = assignmentOf(state.settings, role, repo.settings).id;
  const work = { role, backend: usual, backendPinned: false, unattended: true };
  // A repository that names its backend may do so to keep its code from the others.
  const favourite = repo.settings.backend ? null : state.favourite();
  if (
    favourite &&
    usableBackend(state, { ...work, ...favourite, backendPinned: true }, usual) === favourite.backend
  )
    return favourite;
  const backend = usableBackend(
    state,
    { ...work, backendPinned: repo.settings.backend !== undefined },
    usual,
  );
  return typeof backend === 'string' ? { backend, model: null } : backend;
}

/** Runs that are under way count too, since each will end in a pull request. */
function pullCap(state: GovernorState, agenda: Agenda, repo: RepoState): Obstacle | null {
  const live = state.runs.filter((run) => run.repoId === repo.id && run.outcome === 'change');
  const open = new Set([...repo.pulls.map(({ runId }) => runId), ...live.map(({ id }) => id)]).size;
  const most = repo.settings.open_pulls ?? state.settings.limits.open_pulls;
  const claimed = agenda.claims.filter(
    ({ repoId, issue, role }) =>
      repoId === repo.id && (issue || surveyOutcome(role, repo.level) === 'change'),
  );
  if (open + claimed.length < most) return null;
  return { why: `Waits because ${repo.name} has ${most} of Skep's pull requests open or on their way.` };
}

function queuePace(state: GovernorState, agenda: Agenda, role: Role, mode: Mode): Obstacle | null {
  const cadence = queueCadence(state.settings, role, mode);
  if (cadence === null) return { why: `Waits because ${role} is off while the mode is ${mode}.` };
  if (cadence === 0) return null;
  const until =
    (agenda.claims.some((claim) => claim.role === role) ? state.now : state.lastTakeAt(role)) + cadence;
  return until > state.now ? { why: `Waits for ${role}'s next turn.`, until } : null;
}

function leaseHolders(state: GovernorState, agenda: Agenda, repo: RepoState): Holder[] {
  return [
    ...repo.pulls,
    ...state.runs
      .filter((run) => run.repoId === repo.id && run.outcome === 'change')
      .map((run) => ({ ref: run.item ?? `run ${run.id}`, paths: run.paths })),
    ...agenda.claims.flatMap(({ repoId, issue }) => (repoId === repo.id && issue) || []),
  ];
}

function lease({ paths }: Candidate, holders: Holder[]): Obstacle | null {
  for (const holder of holders) {
    const path = sharedPath(paths, holder.paths);
    if (path) return { why: `Waits for ${holder.ref}, which works on ${path} too.` };
  }
  return null;
}

/** The best issue of one lane that could start but for a slot. */
function headOf(
  state: GovernorState,
  agenda: Agenda,
  repo: RepoState,
  role: Role,
  mode: Mode,
): { claim?: Claim; blocked?: [Candidate, Obstacle] } {
  const who =
    pullCap(state, agenda, repo) ?? queuePace(state, agenda, role, mode) ?? worker(state, agenda, repo, role);
  let blocked: [Candidate, Obstacle] | undefined;
  let holders: Holder[] | undefined;
  let passed = 0;
  for (const issue of state.candidates(repo.id, role)) {
    if (agenda.claims.some((claim) => claim.issue?.itemId === issue.itemId)) continue;
    if ('why' in who) return { blocked: [issue, who] };
    holders ??= leaseHolders(state, agenda, repo);
    const leased = lease(issue, holders);
    if (leased) {
      // The first in line reserves its files, or later issues could take them in turn for ever.
      if (!blocked) holders.push(issue);
      blocked ??= [issue, leased];
      if (++passed === LOOK_AHEAD) break;
      continue;
    }
    const place = issue.priority === PINNED ? 'You pinned it' : 'It is next in the queue';
    return {
      blocked,
      claim: {
        ...who,
        repoId: repo.id,
        role,
        issue,
        why: `${place}, and level ${repo.level} lets ${role} take it.`,
      },
    };
  }
  return { blocked };
}

/** Pins, then priority, then the repository that has waited longest, then age. */
export function claimIssues(state: GovernorState, agenda: Agenda, mode: Mode): void {
  for (;;) {
    const heads = state.repos.flatMap((repo) =>
      repo.lanes.map((role) => ({ repo, role, ...headOf(state, agenda, repo, role, mode) })),
    );
    const ranked = heads
      .flatMap(({ repo, claim }) => {
        if (!claim) return [];
        const turns = agenda.claims.filter(({ repoId }) => repoId === repo.id).length;
        const { priority, createdAt } = claim.issue!;
        const waitingSince = Math.max(repo.lastStartAt, createdAt, state.firstRunAt ?? state.now);
        const isNeglected = turns === 0 && state.now - waitingSince > NEGLECT_MS;
        return {
          repo,
          claim,
          rank: [priority === PINNED ? 0 : isNeglected ? 1 : 2, priority, turns, repo.lastStartAt, createdAt],
        };
      })
      .sort((a, b) => a.rank.map((value, at) => value - b.rank[at]!).find(Boolean) ?? 0);
    const noSlot = ranked[0] && agenda.takeSlot(ranked[0].claim.role, false);
    if (ranked[0] && !noSlot) {
      agenda.claims.push(ranked[0].claim);
      continue;
    }
    for (const { repo, claim } of ranked)
      agenda.wait({ repo: repo.name, role: claim.role, item: claim.issue!.ref, run: null }, noSlot!);
    for (const { repo, role, blocked } of heads)
      if (blocked) agenda.wait({ repo: repo.name, role, item: blocked[0].ref, run: null }, blocked[1]);
    return;
  }
}

/** A survey gets only what the queue has left, and the one that is most overdue goes first. */
export function claimSurveys(state: GovernorState, agenda: Agenda, mode: Mode): void {
  const surveys = state.repos.flatMap((repo) =>
    [...new Set(repo.settings.surveys)]
      .filter(
        (role) =>
          roleData(role)?.surveyHours &&
          !state.runs.some((run) => run.isSurvey && run.repoId === repo.id && run.role === role),
      )
      .map((role) => ({ repo, role, last: repo.surveyedAt[role] ?? 0 })),
  );
  for (const { repo, role, last } of surveys.sort((a, b) => a.last - b.last)) {
    const wait = (obstacle: Obstacle): void =>
      agenda.wait({ repo: repo.name, role, item: null, run: null }, obstacle);
    const cadence = surveyCadence(state.settings, role, repo.level, mode);
    // Even a continuous survey asks the forge for new commits no more often than this.
    const until = last + Math.max(cadence ?? 0, 60_000);
    const who = !rightOf(role, repo.level)
      ? { why: `Level ${repo.level} has no ${role}.` }
      : cadence === null
        ? { why: `Its survey is off while the mode is ${mode}.` }
        : until > state.now
          ? { why: 'Waits for its next survey.', until }
          : ((surveyOutcome(role, repo.level) === 'change' ? pullCap(state, agenda, repo) : null) ??
            worker(state, agenda, repo, role));
    const obstacle = 'why' in who ? who : agenda.takeSlot(role, true);
    if (obstacle) wait(obstacle);
    else
      agenda.claims.push({
        ...(who as Pick<Claim, 'backend' | 'model'>),
        repoId: repo.id,
        role,
        issue: null,
        why: 'Its survey is due, and the repository has changed.',
      });
  }
}
