import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSettings } from '../../../engine/config/parse-settings.ts';
import type { NoticeKind } from '../../../engine/contract/notice-settings.ts';
import { INBOX_KIND_IDS } from '../../../engine/contract/inbox-kinds.ts';
import {
  announce,
  GAP_MS,
  isQuiet,
  LONGEST_BURST_MS,
  type Situation,
  type Untold,
} from '../../../engine/policy/announce.ts';

const MINUTE = 60_000;
const USUAL = parseSettings('').notifications;
const KINDS = Object.keys(USUAL.events) as NoticeKind[];
const quiet = (hours: string, zone: string) =>
  parseSettings(`notifications: { quiet_hours: "${hours}", time_zone: ${zone} }`).notifications;

function event(key: string, kind: NoticeKind, at: number, more: Partial<Untold> = {}): Untold {
  const isEntry = (INBOX_KIND_IDS as string[]).includes(kind);
  return { key, kind, isEntry, subjects: [key], happenedAt: at, seenAt: at, watchedFrom: 0, ...more };
}

/** Plays events through `announce` as the engine does: when one arrives, and when it asks to be woken. */
function play(events: Untold[], given: Partial<Situation<Untold>>) {
  const coming = events.toSorted((a, b) => a.seenAt - b.seenAt);
  const outputs = [];
  let untold: Untold[] = [];
  let [lastToldAt, wakeAt] = [-Infinity, Infinity];
  while (coming.length > 0 || wakeAt < Infinity) {
    const now = Math.min(coming[0]?.seenAt ?? Infinity, wakeAt);
    while (coming[0]?.seenAt === now) untold.push(coming.shift()!);
    const usual = { startedAt: 0, settings: USUAL, hasSound: true, interrupts: true, screen: null };
    const decided = announce({ ...usual, ...given, now, lastToldAt, untold });
    untold = untold.filter((one) => !decided.settled.includes(one));
    wakeAt = decided.wakeAt ?? Infinity;
    expect(wakeAt).toBeGreaterThan(now);
    if (decided.notices.length + decided.sounds.length === 0) continue;
    outputs.push({ ...decided, at: now });
    lastToldAt = now;
  }
  expect(untold).toEqual([]);
  return outputs;
}

test('whatever arrives, each thing that deserves it is said once, soon, and never in quiet hours', async () => {
  // Berlin's quiet hours below begin two minutes in, and last three.
  const START = Date.parse('2026-07-01T23:56:00+02:00');
  const [QUIET_FROM, QUIET_TO] = [START + 2 * MINUTE, START + 5 * MINUTE];
  const arrival = fc.record({
    kind: fc.constantFrom(...KINDS),
    pause: fc.oneof(fc.nat(2_000), fc.nat(20_000)),
    origin: fc.constantFrom('fresh', 'fresh', 'fresh', 'while off', 'first sync', 'unsynced'),
    isShown: fc.boolean(),
  });
  const world = fc.record({
    arrivals: fc.array(arrival, { maxLength: 25, size: 'max' }),
    lead: fc.integer({ min: 1, max: 4 * MINUTE }),
    on: fc.subarray(KINDS),
    looks: fc.constantFrom('away', 'panel', 'inbox'),
    hasQuiet: fc.boolean(),
    hasSound: fc.boolean(),
  });
  await fc.assert(
    fc.property(world, ({ arrivals, lead, on, looks, hasQuiet, hasSound }) => {
      let at = START + lead;
      const events = arrivals.map(({ kind, pause, origin }, index) =>
        event(String(index), kind, (at += Math.min(pause, Math.max(0, START + 8 * MINUTE - at))), {
          ...(origin !== 'fresh' && { happenedAt: START - MINUTE }),
          watchedFrom: origin === 'unsynced' ? Infinity : origin === 'first sync' ? START : 0,
        }),
      );
      const factsOf = ({ key }: Untold) => arrivals[Number(key)]!;
      const subjects = events.filter((one) => factsOf(one).isShown).map(({ key }) => key);
      const outputs = play(events, {
        startedAt: START,
        hasSound,
        screen: looks === 'away' ? null : { inbox: looks === 'inbox', subjects },
        settings: {
          ...(hasQuiet && quiet('23:58-00:01', 'Europe/Berlin')),
          events: Object.fromEntries(KINDS.map((kind) => [kind, on.includes(kind)])) as typeof USUAL.events,
        },
      });

      const deserving = events.filter((one) => {
        const { origin, isShown } = factsOf(one);
        const isSeen = looks !== 'away' && (isShown || (looks === 'inbox' && one.isEntry));
        return on.includes(one.kind) && (origin === 'fresh' || origin === 'while off') && !isSeen;
      });
      expect(outputs.flatMap(({ notices }) => notices.flat())).toEqual(deserving);
      for (const [index, { at, notices, sounds, settled }] of outputs.entries()) {
        expect(notices.length).toBeLessThanOrEqual(1);
        expect(sounds.length).toBeLessThanOrEqual(hasSound ? 2 : 0);
        expect(at - (outputs[index - 1]?.at ?? 0)).toBeGreaterThanOrEqual(GAP_MS);
        expect(hasQuiet && at >= QUIET_FROM && at < QUIET_TO).toBe(false);
        for (const { seenAt } of notices.flat()) {
          const due = seenAt + LONGEST_BURST_MS;
          const wasHeld = hasQuiet && due >= QUIET_FROM && seenAt < QUIET_TO;
          expect(at).toBeLessThanOrEqual(wasHeld ? QUIET_TO + LONGEST_BURST_MS : due);
        }
        const audible = settled
          .filter((one) => factsOf(one).origin === 'fresh')
          .map((one) => (one.isEntry && notices[0]?.includes(one) ? 'needs-you' : one.kind));
        expect(audible).toEqual(expect.arrayContaining(sounds));
        if (hasSound && audible.includes('needs-you')) expect(sounds[0]).toBe('needs-you');
      }
    }),
    { seed: 7, numRuns: 400 },
  );
});

test.each([
  ['an ordinary night', 'Asia/Kolkata', '22:00-07:00', '2026-06-01T22:00+05:30', '2026-06-02T07:00+05:30'],
  ['the short night', 'Europe/Berlin', '22:00-07:00', '2026-03-28T23:10+01:00', '2026-03-29T07:00+02:00'],
  ['the long night', 'America/New_York', '22:00-07:00', '2026-10-31T23:10-04:00', '2026-11-01T07:00-05:00'],
  [
    'an end that is skipped',
    'Europe/Berlin',
    '23:00-02:30',
    '2026-03-29T00:00+01:00',
    '2026-03-29T03:00+02:00',
  ],
])('quiet hours end with one summary, by the clock on the wall: %s', (_name, zone, hours, first, end) => {
  const [at, settings] = [Date.parse(first), quiet(hours, zone)];
  const events = [
    event('asks', 'question', at),
    event('sound alone', 'merged', at + MINUTE),
    event('ready', 'merge', at + 90 * MINUTE),
  ];
  expect(play(events, { settings })).toMatchObject([
    {
      at: Date.parse(end),
      isAfterQuiet: true,
      notices: [[{ key: 'asks' }, { key: 'ready' }]],
      sounds: ['needs-you'],
    },
  ]);
  expect([isQuiet(settings, Date.parse(end) - 1), isQuiet(settings, Date.parse(end))]).toEqual([true, false]);
});

test('a burst is one notification and two sounds; a log gets each line at once', () => {
  const at = Date.UTC(2026, 0, 1);
  const kinds = ['opened', 'opened', 'merged', 'question', 'stuck', 'merged'] as const;
  const events = kinds.map((kind, index) => event(String(index), kind, at + 500 * index));
  expect(play(events, {})).toMatchObject([
    { notices: [[{ key: '3' }, { key: '4' }]], sounds: ['needs-you', 'merged'] },
  ]);
  expect(play(events, { interrupts: false, hasSound: false }).map((output) => output.at - at)).toEqual([
    1500, 2000,
  ]);
});

test('a clock that is set back holds nothing', () => {
  const now = Date.UTC(2026, 0, 1);
  const untold = [event('asks', 'question', now + 60 * MINUTE)];
  const rest = { startedAt: 0, settings: USUAL, hasSound: false, interrupts: true, screen: null };
  expect(announce({ ...rest, now, lastToldAt: now + 59 * MINUTE, untold }).notices).toEqual([untold]);
});

test.each([
  ['notifications: { time_zone: Mars/Olympus }', 'Expected a time zone'],
  ['notifications: { quiet_hours: night }', 'Expected two times'],
  ['sound: { volume: 101 }', 'sound.volume'],
  ['push: { service: ntfy }', 'Push needs an address'],
  ['push: { service: ntfy, address: "http://127.0.0.1:1/" }', 'the address of a topic'],
  ['push: { service: webhook, address: "http://me:secret@127.0.0.1:1/" }', 'Keep credentials out'],
])('%s is refused', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message);
});
