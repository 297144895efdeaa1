import type { NoticeKind, NotificationSettings } from '../contract/notice-settings.ts';
import type { OnScreen } from '../contract/notices.ts';
import { SOUND_IDS, type Sound } from '../contract/sounds.ts';
import { isWithin, minuteOfDayIn } from './hours.ts';

const MINUTE_MS = 60_000;
/** A burst is over after this lull, or at the latest this long after it began. */
export const LULL_MS = 1_500;
export const LONGEST_BURST_MS = 10_000;
/** The least time between two notifications. */
export const GAP_MS = 5_000;
/** For this long after a start or a first sync, Skep may still be finding what was there before it. */
export const CATCH_UP_MS = 10 * MINUTE_MS;
const MOST_SOUNDS = 2;

/** An Inbox entry or a piece of news that the owner has not been told of. */
export interface Untold {
  key: string;
  kind: NoticeKind;
  isEntry: boolean;
  /** The items' references and runs' ids whose place on screen shows it. */
  subjects: string[];
  happenedAt: number;
  /** When this engine first saw it. */
  seenAt: number;
  /** When Skep began to watch for such things there. Infinity if it has yet to. */
  watchedFrom: number;
}

export interface Situation<Event extends Untold> {
  now: number;
  startedAt: number;
  lastToldAt: number;
  settings: NotificationSettings;
  hasSound: boolean;
  /** False where notices only go to a log, which wants each at once. */
  interrupts: boolean;
  screen: OnScreen | null;
  /** Leaves out what is snoozed. */
  untold: Event[];
}

export interface Announcement<Event extends Untold> {
  /** Never to be considered again, whether or not anything is said of them. */
  settled: Event[];
  /** The events of each notification. */
  notices: Event[][];
  isAfterQuiet: boolean;
  sounds: Sound[];
  /** When to decide again although nothing has changed. */
  wakeAt: number | null;
}

export function isQuiet({ quiet_hours: hours, time_zone: zone }: NotificationSettings, at: number): boolean {
  return hours !== undefined && isWithin(hours, minuteOfDayIn(zone, at));
}

function predates({ happenedAt }: Untold, horizon: number, now: number): boolean {
  return happenedAt <= horizon && now < horizon + CATCH_UP_MS;
}

export function isOnScreen({ isEntry, subjects }: Untold, screen: OnScreen | null): boolean {
  if (!screen) return false;
  return (isEntry && screen.inbox) || subjects.some((subject) => screen.subjects.includes(subject));
}

function burstEnd(burst: Untold[], lastToldAt: number, now: number): number {
  // A clock that was set back must not hold anything until it has caught up.
  const times = burst.map(({ seenAt }) => (seenAt > now ? -Infinity : seenAt));
  const [first, last] = [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const gapEnd = lastToldAt > now ? now : lastToldAt + GAP_MS;
  return Math.max(Math.min(last + LULL_MS, first + LONGEST_BURST_MS), gapEnd);
}

/** Decides what to say, what to play, what to hold, and what to let pass in silence. */
export function announce<Event extends Untold>(situation: Situation<Event>): Announcement<Event> {
  const { now, settings, screen, untold } = situation;
  const quiet = isQuiet(settings, now);
  const isNew = (event: Event): boolean => !predates(event, event.watchedFrom, now);
  const isSaid = (event: Event): boolean =>
    settings.events[event.kind] && isNew(event) && !isOnScreen(event, screen);
  // Opened and merged are heard even with their notifications off, and by an owner who is watching.
  const soundOf = (event: Event): Sound | null => {
    if (!situation.hasSound || quiet || !isNew(event) || predates(event, situation.startedAt, now))
      return null;
    if (event.kind === 'merged' || event.kind === 'opened') return event.kind;
    return event.isEntry && isSaid(event) ? 'needs-you' : null;
  };

  const { burst = [], silent = [] } = Object.groupBy(untold, (event) =>
    isSaid(event) || soundOf(event) ? 'burst' : 'silent',
  );
  const holding = { settled: silent, notices: [], isAfterQuiet: false, sounds: [] };
  if (burst.length === 0) return { ...holding, wakeAt: null };
  // Looking again each minute is right across daylight saving, a new time zone and a laptop's sleep.
  if (quiet) return { ...holding, wakeAt: now - (now % MINUTE_MS) + MINUTE_MS };
  const due = situation.interrupts ? burstEnd(burst, situation.lastToldAt, now) : now;
  if (now < due) return { ...holding, wakeAt: due };

  const said = burst.filter(isSaid);
  const oldest = said.reduce((first, { seenAt }) => Math.min(first, seenAt), now);
  const isAfterQuiet = isQuiet(settings, oldest);
  const heard = new Set(burst.map(soundOf));
  const isMerged = said.length > 0 && (situation.interrupts || isAfterQuiet);
  return {
    settled: untold,
    notices: isMerged ? [said] : said.map((event) => [event]),
    isAfterQuiet,
    sounds: SOUND_IDS.filter((sound) => heard.has(sound)).slice(0, MOST_SOUNDS),
    wakeAt: null,
  };
}
