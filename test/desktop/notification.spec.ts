import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { stringify } from 'yaml';
import { launchApp } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { dunstSkipReason, startDunst } from '../support/dunst.ts';

declare const skep: any;

const skipReason = dunstSkipReason();
test.skip(skipReason !== null, skipReason ?? '');

/** Its agent reports a blocker, which takes the `skep` command inside the sandbox. */
function homeWithBlockedAgent(reason: string) {
  const home = temporaryFolder();
  const { path } = createRepository();
  const command = [
    'sh',
    '-c',
    'echo "In the terminal"; skep tool report_blocker "$0"',
    JSON.stringify({ reason }),
  ];
  const settings = {
    repos: [{ name: 'acme/api', path }],
    backends: { blocked: { kind: 'command', command } },
    agents: { defaults: { backend: 'blocked' } },
  };
  writeFileSync(join(home, 'skep.yaml'), stringify(settings));
  return home;
}

test('a notification from the packaged app keeps its text, and a click brings a closed window back', async () => {
  const dunst = await startDunst();
  const { app, page } = await launchApp({
    home: homeWithBlockedAgent('<b>Which</b> A & B?'),
    packaged: true,
  });
  try {
    const started = await page.evaluate(() => skep.call('runs.start', { repo: 'acme/api', task: 'Choose' }));
    const notification = await dunst.next('Choose');
    expect(notification.body).toContain('&lt;b&gt;Which&lt;/b&gt; A &amp; B?');

    const [popOut] = await Promise.all([
      app.waitForEvent('window'),
      page.evaluate(
        (terminal) => skep.desktop('popOutTerminal', { terminal, title: 'Choose' }),
        started.value.run,
      ),
    ]);
    await expect(popOut.locator('.xterm-rows')).toContainText('In the terminal');
    await page.close();

    const [reopened] = await Promise.all([app.waitForEvent('window'), notification.click()]);
    await expect(reopened.getByRole('log', { name: 'Conversation' })).toContainText('<b>Which</b> A & B?');
  } finally {
    await app.close();
    await dunst.stop();
  }
});
