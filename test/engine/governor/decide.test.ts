import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SCHEDULE_REASON } from '../../../engine/policy/governor/attendance.ts';
import { PINNED } from '../../../engine/policy/lanes.ts';
import { decideOn, NOW, type Scene } from './decide-state.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const issues = (...refs: string[]) => refs.map((ref) => ({ ref }));
const agents = (count: number) => ({ limits: { agents: count, open_pulls: 100 } });
const window = (usedPercent: number, backend = 'claude') => ({
  backend,
  name: '5 hours',
  usedPercent,
  resetsAt: NOW + HOUR,
});
const CLICKED = { state: 'queued', authority: 'owner' } as const;
const SCHEDULED = { ...CLICKED, startReason: SCHEDULE_REASON };

describe('order', () => {
  test('is pins, then priority, then age, across lanes', () => {
    const queue = [
      { ref: 'new' },
      { ref: 'old', createdAt: 1, role: 'guide' },
      { ref: 'urgent', priority: 0 },
      { ref: 'pin', priority: PINNED },
    ];
    expect(decideOn({ settings: agents(4), issues: queue }).taken).toEqual(['pin', 'urgent', 'old', 'new']);
  });

  test('gives repositories turns, beginning with the one that has waited longest', () => {
    const queue = [...issues('a1', 'a2', 'a3'), { ref: 'b1', repoId: 2 }, { ref: 'b2', repoId: 2 }];
    const repos = [{ lastStartAt: NOW - 1 }, { lastStartAt: NOW - 2 }];
    expect(decideOn({ settings: agents(4), repos, issues: queue }).taken).toEqual(['b1', 'a1', 'b2', 'a2']);
  });

  test('lets a repository ahead of urgent work only once it has been passed over for a day', () => {
    const first = (createdAt: number, firstRunAt: number | null) =>
      decideOn({
        settings: agents(1),
        firstRunAt,
        repos: [{ lastStartAt: NOW }, {}],
        issues: [
          { ref: 'urgent', priority: 0 },
          { ref: 'minor', repoId: 2, priority: 4, createdAt },
        ],
      }).taken;
    expect(first(NOW - 2 * DAY, NOW - 2 * DAY)).toEqual(['minor']);
    expect(first(NOW - HOUR, NOW - 2 * DAY)).toEqual(['urgent']);
    expect(first(NOW - 2 * DAY, null)).toEqual(['urgent']);
  });

  test("puts the owner's click before begun work, and that before new work", () => {
    const scene = { runs: [SCHEDULED, CLICKED], issues: issues('a') };
    expect(decideOn({ ...scene, settings: agents(1) })).toMatchObject({
      ordered: ['start run2', 'queue run1'],
      taken: [],
    });
    expect(decideOn({ ...scene, settings: agents(3) }).taken).toEqual(['a']);
  });

  test("follows a queue role's cadence", () => {
    const paced = (cadence: string, ago: number) =>
      decideOn({
        settings: { agents: { scanner: { cadence } } },
        issues: issues('a', 'b'),
        lastTakeAt: () => NOW - ago,
      });
    expect(paced('15m', 5 * MINUTE)).toMatchObject({ taken: [], nextWakeAt: NOW + 10 * MINUTE });
    expect(paced('15m', 15 * MINUTE).taken).toEqual(['a']);
    expect(paced('continuous', 0).taken).toEqual(['a', 'b']);
    expect(paced('off', DAY).taken).toEqual([]);
  });
});

describe('admission', () => {
  test('fills the free slots and no more', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 6 }),
        fc.nat(6),
        fc.nat(4),
        fc.nat(8),
        (cap, working, queued, ready) => {
          const runs = [...Array(working).fill({}), ...Array(queued).fill(CLICKED)];
          const { taken, ordered } = decideOn({
            settings: agents(cap),
            runs,
            issues: issues(...'abcdefgh'.slice(0, ready)),
          });
          const starts = taken.length + ordered.filter((order) => order.startsWith('start')).length;
          expect(starts).toBe(Math.min(Math.max(cap - working, 0), queued + ready));
        },
      ),
      { seed: 1 },
    );
  });

  test('caps reviewers, and pull requests that are open or on their way', () => {
    expect(
      decideOn({
        runs: [
          { role: 'reviewer', authority: 'owner' },
          { ...CLICKED, role: 'reviewer' },
        ],
      }).why,
    ).toMatch(/review to end/);
    const pulls = ['x', 'y', 'z'].map((runId) => ({ ref: runId, runId, paths: [] }));
    const capped = decideOn({
      settings: { limits: { agents: 9 } },
      repos: [{ pulls }],
      runs: [{ authority: 'owner' }],
      issues: issues('a', 'b'),
    });
    expect(capped).toMatchObject({
      taken: ['a'],
      why: expect.stringMatching(/has 5 of Skep's pull requests/),
    });
  });

  test('passes over an issue whose files are leased, and keeps its other files for it', () => {
    const queue = [
      { ref: 'both', paths: ['src/a.ts', 'src/b.ts'] },
      { ref: 'b', paths: ['b.ts'] },
      { ref: 'c', paths: ['c.ts'] },
      { ref: 'c again', paths: ['c.ts'] },
    ];
    const { taken, why } = decideOn({
      settings: agents(5),
      runs: [{ item: '#9', paths: ['src/a.ts'] }],
      issues: queue,
    });
    expect(taken).toEqual(['c']);
    expect(why).toBe('Waits for #9, which works on src/a.ts too.');
  });

  test('closes an agent that waits for the owner only after two minutes, and only if that frees a wanted slot', () => {
    const asking = (ago: number) => ({ state: 'needs-you', waitingSince: NOW - ago }) as const;
    const scene = { settings: agents(1), issues: issues('a') };
    expect(decideOn({ ...scene, runs: [asking(MINUTE)] })).toMatchObject({
      ordered: [],
      taken: [],
      nextWakeAt: NOW + MINUTE,
    });
    expect(decideOn({ ...scene, runs: [asking(HOUR)] })).toMatchObject({
      ordered: ['park run1'],
      taken: ['a'],
    });
    expect(decideOn({ ...scene, runs: [asking(HOUR)], issues: [] }).ordered).toEqual([]);
    expect(decideOn({ runs: [asking(0)], paused: true }).ordered).toEqual(['park run1']);
    expect(decideOn({ ...scene, runs: [asking(HOUR), {}] }).ordered).toEqual([]);
    expect(decideOn({ ...scene, runs: [asking(HOUR), asking(HOUR)] })).toMatchObject({
      ordered: ['park run1', 'park run2'],
      taken: ['a'],
    });
  });

  test.each<[string, Scene]>([
    ['quiet hours', { settings: { laptop: { quiet_hours: '11:00-13:00' } } }],
    ['battery', { laptop: { onBattery: true, batteryPercent: 29 } }],
    ['offline', { laptop: { online: false } }],
    ['just woken', { laptop: { wokeAt: NOW - 20_000 } }],
    ['has been read', { laptop: { wokeAt: NOW - HOUR }, repos: [{ syncedAt: NOW - DAY }] }],
    ['run after run', { repos: [{ failingSince: NOW - MINUTE }] }],
    ['The rest is yours', { windows: [window(70)] }],
  ])('"%s" holds back new work and a schedule, but not a click', (why, scene) => {
    expect(decideOn({ ...scene, issues: issues('a') })).toMatchObject({
      taken: [],
      why: expect.stringContaining(why),
    });
    expect(decideOn({ ...scene, runs: [SCHEDULED] })).toMatchObject({
      ordered: ['queue run1'],
      why: expect.stringContaining(why),
    });
    expect(decideOn({ ...scene, runs: [CLICKED, { ...SCHEDULED, anyway: true }] }).ordered).toEqual([
      'start run1',
      'start run2',
    ]);
  });

  test.each<[string, Scene]>([
    ['Skep is paused', { paused: true }],
    ['acme/r1 is paused', { repos: [{ paused: true }] }],
    ['scanner is paused', { pausedRoles: ['scanner'] }],
    ['memory', { laptop: { freeMemoryMb: 499 } }],
    ['disk', { laptop: { freeDiskMb: 999 } }],
  ])('"%s" holds back a click too', (why, scene) => {
    expect(decideOn({ ...scene, runs: [CLICKED], issues: issues('a') })).toMatchObject({
      ordered: ['queue run1'],
      taken: [],
      why: expect.stringContaining(why),
    });
  });

  test('a click that has been waiting does not start in a short wake', () => {
    const runs = [{ ...CLICKED, why: "Waits for claude's limit to reset." }];
    expect(decideOn({ runs, laptop: { wokeAt: NOW - 20_000 } })).toMatchObject({
      ordered: ['queue run1'],
      nextWakeAt: NOW + 40_000,
    });
  });

  test('a busy computer still gets one run', () => {
    expect(decideOn({ laptop: { load: 9 }, issues: issues('a', 'b') }).taken).toEqual(['a']);
  });

  test('quiet hours may span midnight, and end on the minute', () => {
    const at = (minuteOfDay: number) =>
      decideOn({ settings: { laptop: { quiet_hours: '22:00-07:00' } }, minuteOfDay, issues: issues('a') });
    expect([1319, 1320, 0, 419, 420].map((minute) => at(minute).taken.length)).toEqual([1, 0, 0, 0, 1]);
    expect(at(23 * 60).nextWakeAt).toBe(NOW + 8 * HOUR);
  });
});

describe('surveys', () => {
  const repos = [
    { own: { surveys: ['quality', 'guide', 'guide'] }, surveyedAt: { quality: NOW - 3 * HOUR } },
  ];

  test('get what the queue leaves, the most overdue first, and never the last slot', () => {
    expect(decideOn({ repos, settings: agents(9) }).taken).toEqual(['survey by guide', 'survey by quality']);
    expect(decideOn({ repos })).toMatchObject({
      taken: ['survey by guide'],
      why: expect.stringMatching(/last slot/),
    });
    expect(decideOn({ repos, issues: issues('a') }).taken).toEqual(['a']);
  });

  test('slow down and then stop as the queue deepens, while the queue is still worked', () => {
    const at = (actionable: number) =>
      decideOn({ repos, settings: agents(9), actionable, issues: issues('a') }).taken;
    expect(at(6)).toEqual(['a', 'survey by guide']);
    expect(at(11)).toEqual(['a']);
  });

  test('need the level to have the role', () => {
    expect(decideOn({ repos, settings: { level: 1, ...agents(9) } })).toMatchObject({
      taken: ['survey by guide'],
      why: 'Level 1 has no quality.',
    });
  });
});

describe('limits', () => {
  const fallback = { agents: { defaults: { fallback: ['codex', 'gemini'] } } };
  const holding =
    (cause: 'limit' | 'signed-out', ...held: string[]): Scene['backend'] =>
    (label) => ({ label, unready: null, hold: held.includes(label) ? { cause, until: NOW + HOUR } : null });

  test('the subscription share interrupts only unattended work', () => {
    const runs = [{}, { authority: 'owner' } as const, { ...SCHEDULED, state: 'working' } as const];
    expect(decideOn({ runs, windows: [window(69.9)] }).ordered).toEqual([]);
    expect(decideOn({ runs, windows: [window(70)] }).ordered).toEqual(['queue run1', 'queue run3']);
  });

  test('a usage limit fails over to the first free backend, or waits for the reset', () => {
    const scene: Scene = {
      settings: fallback,
      runs: [{ state: 'queued' }],
      backend: holding('limit', 'claude'),
    };
    expect(decideOn(scene).orders).toMatchObject([{ do: 'start', backend: 'codex' }]);
    expect(decideOn({ ...scene, windows: [window(80, 'codex')] }).orders).toMatchObject([
      { backend: 'gemini' },
    ]);
    for (const change of [
      { settings: {} },
      { runs: [{ ...CLICKED, backendPinned: true }] },
      { repos: [{ own: { backend: 'claude' } }] },
      { backend: holding('signed-out', 'claude') },
    ])
      expect(decideOn({ ...scene, ...change })).toMatchObject({ ordered: ['queue run1'], slotsUsed: 0 });
    expect(decideOn({ ...scene, settings: {} }).nextWakeAt).toBe(NOW + HOUR);
  });

  test("a repository's spent budget stops its agents, but neither a verify nor another repository", () => {
    const budgets = [
      {
        repo: 'acme/r1',
        used: { tokens: 0, dollars: 5 },
        limit: { tokens: null, dollars: 5 },
        share: 1,
        state: 'spent',
        resetsAt: NOW + DAY,
      } as const,
    ];
    const scene = {
      budgets,
      settings: agents(9),
      repos: [{}, {}],
      issues: [{ ref: 'a' }, { ref: 'b', repoId: 2 }],
    };
    expect(decideOn({ ...scene, runs: [{ authority: 'owner' }, { step: 'verify' }] })).toMatchObject({
      ordered: ['queue run1'],
      taken: ['b'],
      why: "Waits because acme/r1's budget of $5 a week is spent.",
    });
  });

  test.each([
    [{ tokens: 25e6 }, '25M tokens'],
    [{ dollars: 10 }, '$10'],
    [{ ms: HOUR }, 'time limit'],
  ])('a run ends at %o', (used, why) => {
    expect(decideOn({ runs: [{ used: { tokens: 0, dollars: 0, ms: 0, ...used } }] }).orders).toMatchObject([
      { do: 'end', state: 'failed', final: true, why: expect.stringContaining(why) },
    ]);
  });

  test("an unattended run's claim runs out after three days, and the owner's never", () => {
    const waiting = (ago: number, authority: 'level' | 'owner') =>
      decideOn({ runs: [{ state: 'needs-you', waitingSince: NOW - ago, authority }] });
    expect(waiting(2 * DAY, 'level')).toMatchObject({ ordered: [], nextWakeAt: NOW + DAY });
    expect(waiting(3 * DAY, 'level').orders).toMatchObject([{ do: 'end', state: 'stopped' }]);
    expect(waiting(30 * DAY, 'owner').ordered).toEqual([]);
  });

  test('a lower level stops the unattended runs that it does not allow', () => {
    expect(
      decideOn({ settings: { level: 4 }, runs: [{}, { role: 'quality' }, { authority: 'owner' }] }).ordered,
    ).toEqual(['end run1']);
  });
});
