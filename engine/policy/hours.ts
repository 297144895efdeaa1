const DAY_MINUTES = 24 * 60;

/** Minutes after midnight. The range may pass midnight, and leaves out its end. */
export interface Hours {
  from: number;
  to: number;
}

export function minutesSince(minute: number, start: number): number {
  return (minute - start + DAY_MINUTES) % DAY_MINUTES;
}

export function isWithin({ from, to }: Hours, minuteOfDay: number): boolean {
  return minutesSince(minuteOfDay, from) < minutesSince(to, from);
}

/** Kept, because making one is slow. */
const clocks = new Map<string, Intl.DateTimeFormat>();

/** What a clock on the wall reads in that zone, or else in this computer's. */
export function minuteOfDayIn(timeZone: string | undefined, at: number): number {
  if (timeZone === undefined) return new Date(at).getHours() * 60 + new Date(at).getMinutes();
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  clocks.set(timeZone, clock);
  const [hour, minute] = clock.format(at).split(':').map(Number);
  return hour! * 60 + minute!;
}
