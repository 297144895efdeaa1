import type { Role } from '../../contract/settings.ts';
import { fallbacksOf } from '../assignment.ts';
import { limitInWords } from '../budget.ts';
import { isWithin, minutesSince } from '../hours.ts';
import type { GovernorState, Obstacle, RepoState } from './state.ts';

const MINUTE_MS = 60_000;
/** A laptop often wakes for a few seconds and sleeps again. */
export const SETTLE_AFTER_WAKE_MS = MINUTE_MS;
/** After a row of failures in one repository. */
const REST_MS = 60 * MINUTE_MS;

export function pauseOn(state: GovernorState, repo: RepoState, role: Role | null): Obstacle | null {
  if (state.paused) return { why: 'Waits because Skep is paused.' };
  if (repo.paused) return { why: `Waits because ${repo.name} is paused.` };
  return role && state.pausedRoles.includes(role) ? { why: `Waits because ${role} is paused.` } : null;
}

export function spentBudget({ budgets, settings }: GovernorState, repo: RepoState): Obstacle | null {
  const spent = budgets.find(
    (budget) => budget.state === 'spent' && (budget.repo ?? repo.name) === repo.name,
  );
  if (!spent) return null;
  const whose = spent.repo ? `${spent.repo}'s` : 'the';
  const why = `Waits because ${whose} budget of ${limitInWords(spent.used, spent.limit)} a ${settings.budget.period} is spent.`;
  return { why, until: spent.resetsAt };
}

/** The rest of a subscription is the owner's. */
export function fullWindow(state: GovernorState, backend: string): Obstacle | null {
  const share = state.settings.budget.subscription_share;
  const full = state.windows.find((window) => window.backend === backend && window.usedPercent >= share);
  if (!full) return null;
  const { label } = state.backend(backend);
  return {
    why: `Waits because ${label} has used ${share}% of its allowance (${full.name}). The rest is yours.`,
    until: full.resetsAt,
  };
}

function backendObstacle(
  state: GovernorState,
  backend: string,
  unattended: boolean,
): (Obstacle & { isLimit: boolean }) | null {
  const { label, hold, unready } = state.backend(backend);
  if (hold?.cause === 'signed-out')
    return { why: `Waits because ${label}'s sign-in or key was refused.`, isLimit: false };
  if (hold)
    return { why: `Waits for ${label}'s limit to reset.`, until: hold.until ?? undefined, isLimit: true };
  if (unready) return { why: `Waits. ${unready}`, isLimit: false };
  const full = unattended ? fullWindow(state, backend) : null;
  return full && { ...full, isLimit: true };
}

/** The backend itself, or at a limit the first of the role's fallbacks that is free. */
export function usableBackend(
  state: GovernorState,
  work: { role: Role; backend: string; backendPinned: boolean; unattended: boolean },
  usual: string,
): string | Obstacle {
  const obstacle = backendObstacle(state, work.backend, work.unattended);
  if (!obstacle) return work.backend;
  const fallbacks = fallbacksOf(state.settings, work.role);
  const others = obstacle.isLimit && !work.backendPinned && fallbacks.length > 0 ? [usual, ...fallbacks] : [];
  return others.find((other) => !backendObstacle(state, other, work.unattended)) ?? obstacle;
}

/** What would make any new process a danger to the computer. */
export function shortage({ laptop, settings: { limits } }: GovernorState): Obstacle | null {
  if ((laptop.freeDiskMb ?? Infinity) < limits.free_disk_mb)
    return { why: `Waits because less than ${limits.free_disk_mb} MB of disk is free.` };
  if ((laptop.freeMemoryMb ?? Infinity) < limits.free_memory_mb)
    return { why: `Waits because less than ${limits.free_memory_mb} MB of memory is free.` };
  return null;
}

function quietHours({ settings, minuteOfDay, now }: GovernorState): Obstacle | null {
  const hours = settings.laptop.quiet_hours;
  if (!hours || !isWithin(hours, minuteOfDay)) return null;
  const until = now - (now % MINUTE_MS) + minutesSince(hours.to, minuteOfDay) * MINUTE_MS;
  return { why: 'Waits for the end of quiet hours.', until };
}

export function justWoken({ laptop, now }: GovernorState): Obstacle | null {
  const until = (laptop.wokeAt ?? -Infinity) + SETTLE_AFTER_WAKE_MS;
  return now < until ? { why: 'Waits a minute, since the computer has just woken.', until } : null;
}

/** What holds back work that nobody asked for. The owner's own click passes all of it. */
export function unattendedObstacle(
  state: GovernorState,
  repo: RepoState,
  slotsUsed: number,
): Obstacle | null {
  const { laptop, settings, now } = state;
  const waking = justWoken(state);
  if (waking) return waking;
  if (!laptop.online) return { why: 'Waits because the computer is offline.' };
  if (laptop.onBattery && (laptop.batteryPercent ?? Infinity) < settings.laptop.least_battery)
    return { why: `Waits because the battery is below ${settings.laptop.least_battery}%.` };
  // The first run always may, or a computer that is busy with something else would never get any done.
  if (slotsUsed > 0 && (laptop.load ?? 0) > settings.limits.load)
    return { why: 'Waits because the computer is busy.' };
  if (repo.problem) return { why: `Waits until ${repo.name} can be read. ${repo.problem}` };
  if (repo.syncedAt < (laptop.wokeAt ?? 1)) return { why: `Waits until ${repo.name} has been read.` };
  const restedAt = (repo.failingSince ?? -Infinity) + REST_MS;
  if (now < restedAt)
    return { why: `Rests for an hour, since run after run has failed in ${repo.name}.`, until: restedAt };
  return quietHours(state);
}

/** A merge train uses no model, but its tests take the computer's means like any run. */
export function trainObstacle(state: GovernorState, repoId: number, unattended: boolean): string | null {
  const repo = state.repos.find(({ id }) => id === repoId);
  if (!repo) return 'Waits for skep.yaml to be mended.';
  const means = unattended ? (shortage(state) ?? unattendedObstacle(state, repo, 0)) : null;
  return (pauseOn(state, repo, null) ?? means)?.why ?? null;
}
