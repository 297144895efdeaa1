import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { parseSettings } from '../../../engine/config/parse-settings.ts';
import { needsNetwork } from '../../../engine/governor/offline.ts';
import { freeDiskMb, readBattery } from '../../../engine/governor/sensors.ts';
import { SleepWatch } from '../../../engine/governor/sleep-watch.ts';
import type { Exit, TerminalProcess } from '../../../engine/terminal/processes.ts';
import { exitWithin } from '../../../engine/workspaces/commands.ts';
import { autostartEntry } from '../../../main/autostart-entry.ts';

const HOUR = 60 * 60_000;

test('each sleep is counted once, however it is told', async () => {
  const nap = fc.record({
    ms: fc.integer({ min: 3 * 60_000, max: 100 * HOUR }),
    toldBefore: fc.boolean(),
    toldAfterMs: fc.option(fc.nat(10_000)),
  });
  await fc.assert(
    fc.property(fc.array(nap), (naps) => {
      let time = 0;
      const watch = new SleepWatch(() => time);
      for (const { ms, toldBefore, toldAfterMs } of naps) {
        if (toldBefore) watch.suspending();
        const wokeAt = (time += ms);
        expect(watch.takeSleep()).toBe(ms);
        time += toldAfterMs ?? 0;
        if (toldAfterMs !== null) watch.resumed();
        expect([watch.takeSleep(), watch.wokeAt]).toEqual([null, wokeAt]);
      }
    }),
    { seed: 12 },
  );
});

test('power events show a short sleep, and a clock that is set back leaves no wake in the future', () => {
  let time = HOUR;
  const watch = new SleepWatch(() => time);
  watch.suspending();
  time += 40_000;
  watch.resumed();
  expect(watch.takeSleep()).toBe(40_000);
  time = 5;
  expect([watch.takeSleep(), watch.wokeAt]).toEqual([null, 5]);
});

test("sleep is no part of a command's time", async () => {
  // As where timers run on through a sleep: each that is due fires once on waking.
  const timers = vi.spyOn(globalThis, 'setInterval');
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const { promise: exited, resolve } = Promise.withResolvers<Exit>();
  const kill = vi.fn(() => resolve({ code: 0, tail: '' }));
  const ended = exitWithin({ exited, kill } as unknown as TerminalProcess, 3_000);
  const tick = timers.mock.lastCall![0];
  vi.advanceTimersByTime(8 * HOUR);
  tick();
  tick();
  expect(kill).not.toHaveBeenCalled();
  tick();
  expect(await ended).toEqual({ code: 1, tail: '\nSkep stopped it after 3s.' });
});

test.each([
  [false, 'http://127.0.0.1:3000', { kind: 'command', command: ['x'], hosts: ['localhost:8000'] }],
  [false, 'http://localhost:3000', { kind: 'codex', gateway: 'near' }],
  [true, 'http://localhost:3000', { kind: 'codex', gateway: 'far' }],
  [true, 'http://localhost:3000', { kind: 'claude' }],
  [true, 'http://localhost:3000', { kind: 'command', command: ['x'], hosts: ['*.example.com'] }],
  [true, 'https://git.example.com', { kind: 'codex', gateway: 'near' }],
])('needing a network is %s for %s and %j', (expected, url, mine) => {
  const settings = stringify({
    forges: { home: { kind: 'gitea', url } },
    repos: [{ name: 'a/b', forge: 'home' }],
    gateways: { near: { kind: 'ollama' }, far: { kind: 'openrouter' } },
    backends: { mine },
    agents: { defaults: { backend: 'mine' } },
  });
  expect(needsNetwork(parseSettings(settings))).toBe(expected);
});

test('the battery can be asked for, and a disk that cannot be read is unknown, not full', async () => {
  expect(await readBattery()).toMatchObject({ discharging: expect.any(Boolean) });
  expect(await freeDiskMb('/no/such/folder')).toBeNull();
});

test('a path stays one argument of the autostart entry', () => {
  expect(autostartEntry(['/opt/My Skep/skep', '--at-login=/a/100% "$b"\\\nc'])).toContain(
    String.raw`Exec="/opt/My Skep/skep" "--at-login=/a/100%% \\"\\$b\\"\\\\\nc"`,
  );
});
