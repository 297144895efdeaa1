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

/** What a clock on the wall reads in that zone, or else in this computer's. */
export function minuteOfDayIn(timeZone: string | undefined, at: number): number {
  const clock = new Date(at).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short', hourCycle: 'h23' });
  const [hour, minute] = clock.split(':').map(Number);
  return hour! * 60 + minute!;
}
