import type { Cadence, GovernorStatus } from '../contract/governor.ts';
import {
  FALLBACK_ROLE,
  hasRight,
  MODES,
  ROLE_DATA,
  roleData,
  THRESHOLDS,
  type Mode,
} from '../contract/levels.ts';
import type { Role, Settings } from '../contract/settings.ts';

const HOUR_MS = 60 * 60_000;
/** A mode is left downwards only well below its threshold, and not at once, so that it does not flap. */
const LEAVE = { share: 0.8, afterMs: 10 * 60_000 };

export interface ModeState {
  mode: Mode;
  since: number;
}

export function thresholdsOf({ level, governor, repos }: Settings): GovernorStatus['thresholds'] {
  const count = Math.max(repos.length, 1);
  const factor = { linear: count, sqrt: Math.ceil(Math.sqrt(count)), none: 1 }[governor.scaling];
  const { quiet, busy, surge } = THRESHOLDS[level - 1]!;
  return governor.thresholds ?? { quiet: quiet * factor, busy: busy * factor, surge: surge * factor };
}

/** `changesAt` is when a lower mode falls due if the count stays as it is. */
export function nextMode(
  settings: Settings,
  before: ModeState,
  actionable: number,
  now: number,
): ModeState & { changesAt: number | null } {
  const thresholds = thresholdsOf(settings);
  const rankAt = (share: number): number =>
    MODES.findLastIndex((mode) => mode === 'idle' || actionable > thresholds[mode] * share);
  const [current, up, down] = [MODES.indexOf(before.mode), rankAt(1), rankAt(LEAVE.share)];
  if (up > current) return { mode: MODES[up]!, since: now, changesAt: null };
  if (down >= current) return { ...before, changesAt: null };
  const dueAt = before.since + LEAVE.afterMs;
  return now >= dueAt || now < before.since
    ? { mode: MODES[down]!, since: now, changesAt: null }
    : { ...before, changesAt: dueAt };
}

export function cadenceKey(role: Role, duty: 'queue' | 'survey'): 'cadence' | 'survey_cadence' {
  return roleData(role)?.duty === duty ? 'cadence' : 'survey_cadence';
}

/** Between two issues of a role. A survey role's own cadence paces its surveys, never the issues in its lane. */
export function queueCadence(settings: Settings, role: Role, mode: Mode): Cadence {
  const set = roleData(role)?.duty === 'queue' ? settings.agents[role]?.cadence?.[mode] : undefined;
  return set === undefined ? 0 : set;
}

export function surveyCadence(settings: Settings, role: Role, level: number, mode: Mode): Cadence {
  const set = settings.agents[role]?.[cadenceKey(role, 'survey')]?.[mode];
  if (set !== undefined) return set;
  const hours = roleData(role)?.surveyHours?.[level - 1] ?? null;
  // A deeper queue must drain, so whoever could add to it slows down and then stops.
  const slowing = hasRight(role, level, 'issues') ? { idle: 1, quiet: 1, busy: 2, surge: null }[mode] : 1;
  return hours === null || slowing === null ? null : hours * slowing * HOUR_MS;
}

/** A role that is off in every mode has no lane either. */
export function isSwitchedOff(settings: Settings, role: Role, level: number): boolean {
  const cadence = (mode: Mode): Cadence =>
    roleData(role)?.duty === 'queue'
      ? queueCadence(settings, role, mode)
      : surveyCadence(settings, role, level, mode);
  return MODES.every((mode) => cadence(mode) === null);
}

/** The roles that take issues unasked at this level. */
export function lanesAt(settings: Settings, level: number): Role[] {
  return Object.keys(ROLE_DATA).filter(
    (role) =>
      (role === FALLBACK_ROLE || roleData(role)?.lane) &&
      hasRight(role, level, 'held') &&
      !isSwitchedOff(settings, role, level),
  );
}
