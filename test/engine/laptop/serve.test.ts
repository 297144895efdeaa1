import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keepAwake } from '../../../engine/cli/keep-awake.ts';
import { scratchFolder } from '../../support/processes.ts';
import { until } from '../../support/skep.ts';

test.skipIf(process.platform === 'win32')("serve holds the system's inhibitor until it lets go", async () => {
  const folder = scratchFolder();
  const held = join(folder, 'held');
  const script = `#!/bin/sh\nfor last; do :; done\ntouch '${held}'; "$last"; rm '${held}'\n`;
  for (const name of ['systemd-inhibit', 'caffeinate'])
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${folder}${delimiter}${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());

  const release = keepAwake();
  expect(await until('the hold', () => existsSync(held))).toBe(true);
  release();
  expect(await until('its end', () => !existsSync(held))).toBe(true);
});
