import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { desktopFlags, ROOT } from '../../bin/runtime.js';
import { checkoutRuntime, desktopEnv } from '../support/desktop.ts';
import { temporaryFolder } from '../support/git.ts';

test('a login starts Skep with no window, and the setting removes only its own entry', async () => {
  test.skip(process.platform !== 'linux', "Elsewhere it would change the system's own login items.");
  const [home, HOME] = [temporaryFolder(), temporaryFolder()];
  const folder = join(HOME, '.config', 'autostart');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'skep.desktop'), "The owner's own");
  writeFileSync(join(home, 'skep.yaml'), 'laptop: { start_at_login: true }');

  const executablePath = checkoutRuntime();
  const app = await _electron.launch({
    executablePath,
    args: [ROOT, ...desktopFlags(executablePath), `--at-login=${home}`],
    env: desktopEnv({ HOME }),
    chromiumSandbox: true,
    timeout: 90_000,
  });
  try {
    await expect.poll(() => existsSync(join(home, 'desktop', 'login-item'))).toBe(true);
    const ours = readdirSync(folder).find((name) => name !== 'skep.desktop')!;
    expect(readFileSync(join(folder, ours), 'utf8')).toContain(`"--at-login=${home}"`);
    expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(0);

    writeFileSync(join(home, 'skep.yaml'), 'laptop: { start_at_login: false }');
    await expect.poll(() => readdirSync(folder)).toEqual(['skep.desktop']);
  } finally {
    await app.close();
  }
});
