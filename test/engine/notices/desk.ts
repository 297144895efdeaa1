import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { OnScreen } from '../../../engine/contract/notices.ts';
import type { Sound } from '../../../engine/contract/sounds.ts';
import { startEngine } from '../../../engine/engine.ts';
import type { Notice } from '../../../engine/host.ts';
import { scratchFolder } from '../../support/processes.ts';
import { until } from '../../support/skep.ts';

/** A real engine, with a desk that notes what it is told. `skip` moves its clock on. */
export async function atDesk(settings: object, env: Record<string, string> = {}) {
  const home = scratchFolder();
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
  const seen = { notices: [] as Notice[], withdrawn: [] as string[], sounds: [] as Sound[][] };
  let [skipped, taken] = [0, 0];
  const start = () =>
    startEngine({
      homeRoot: home,
      env: { PATH: process.env.PATH, TERM: 'dumb', HOME: scratchFolder(), ...env },
      now: () => Date.now() + skipped,
      notify: (notice) => void seen.notices.push(notice),
      desk: {
        onScreen: (): OnScreen | null => desk.screen,
        lastInputAt: (): number => desk.lastInputAt,
        withdraw: (id) => void seen.withdrawn.push(id),
        play: (sounds) => void seen.sounds.push(sounds),
        refusal: () => null,
        onChange: () => () => {},
      },
    });
  const desk = {
    ...seen,
    home,
    screen: null as OnScreen | null,
    lastInputAt: Infinity,
    engine: await start(),
    /** The very next notification, so that one which should not have come fails the test. */
    next: async () => (await until('a notification', () => seen.notices[taken])) && seen.notices[taken++]!,
    async restart(meanwhile = () => {}) {
      await desk.engine.close();
      meanwhile();
      desk.engine = await start();
    },
    async skip(ms: number) {
      skipped += ms;
      // Timers know nothing of the skip, but any change of settings has the engine look again.
      await desk.engine.call('settings.set', { path: ['sound', 'volume'], value: 1 + (skipped % 99) });
    },
    waiting: (count: number) =>
      until(`${count} in the Inbox`, async () => (await desk.engine.call('inbox.list', {})).length === count),
  };
  onTestFinished(() => desk.engine.close());
  return desk;
}
