import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { stringify } from 'yaml';
import { launchApp } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { dunstSkipReason, startDunst, type Dunst } from '../support/dunst.ts';
import { keyringSkipReason, startKeyring } from '../support/keyring.ts';
import { ntfySkipReason, startNtfy } from '../support/ntfy.ts';
import { filesHolding } from '../support/secret-search.ts';
import { button, call, expectAccessible, link, panel, test } from '../support/window.ts';

declare const skep: any;

const skipReason = dunstSkipReason();
test.skip(skipReason !== null, skipReason ?? '');

let dunst: Dunst;
test.beforeEach(async () => void (dunst = await startDunst()));
test.afterEach(() => dunst.stop());

/** Its agent reports a blocker, which takes the `skep` command inside the sandbox. */
function homeWithBlockedAgent(reason: string, home = temporaryFolder()) {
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
  }
});

test('what is on screen is not told, and an answer from a notification withdraws it', async ({
  home,
  launch,
}) => {
  homeWithBlockedAgent('Which colour?', home);
  const { app, page } = await launch();
  // On Linux Electron has no reply box, so the test holds the notification and stands in for one.
  const shown = await app.evaluateHandle(({ Notification }) => {
    const shown: Electron.Notification[] = [];
    const { show } = Notification.prototype;
    Notification.prototype.show = function () {
      shown.push(this);
      show.call(this);
    };
    return shown;
  });
  const start = async (task: string) => (await call(page, 'runs.start', { repo: 'acme/api', task })).run;
  await link(page, 'Inbox').click();
  await start('Watched');
  await expect(page.getByRole('main').getByText('Watched').first()).toBeVisible();
  await link(page, 'Activity').click();

  const run = await start('Unwatched');
  await dunst.next('Unwatched');
  expect(dunst.titles()).toEqual(['Needs you: acme/api']);
  expect(await shown.evaluate(([one]) => [one!.hasReply, one!.actions.map(({ text }) => text)])).toEqual([
    true,
    ['Snooze for an hour'],
  ]);
  await shown.evaluate(([one]) => one!.emit('action', { actionIndex: 0 }));
  await expect.poll(dunst.displayed).toBe(0);
  expect(await call(page, 'inbox.list', {})).toHaveLength(1);

  await shown.evaluate(([one]) => one!.emit('reply', { reply: 'Green' }));
  await expect
    .poll(() => call(page, 'runs.messages', { run }))
    .toContainEqual(expect.objectContaining({ answer: 'Green' }));
  await shown.evaluate(([one]) => one!.emit('reply', { reply: 'No, blue' }));
  const refused = await dunst.next('Your answer was not sent');
  expect(refused.body).toContain('You wrote: No, blue');
  await refused.click();
  await expect(panel(page)).toContainText('Unwatched');
});

test('the first run sends one test, and the dialog saves each choice', async ({ launch }, info) => {
  const skipped = keyringSkipReason() ?? (await ntfySkipReason('the dialog'));
  test.skip(skipped !== null, skipped ?? '');
  const [keyring, ntfy] = [await startKeyring(), await startNtfy()];
  try {
    const { page } = await launch(keyring.env);
    await dunst.next('Notifications work');
    await page.reload();
    await expect(button(page, 'Send a test')).toBeVisible();
    await page.screenshot({ path: info.outputPath('first-run.png') });
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox').fill('notifications and');
    await page.getByRole('option', { name: 'Notifications and sound' }).click();
    const dialog = page.getByRole('dialog', { name: 'Notifications and sound' });
    const settings = () => call(page, 'settings.get', {});

    await dialog.getByLabel('A pull request merged').check();
    await dialog.getByLabel('Budgets').uncheck();
    await dialog.getByLabel('Quiet hours').check();
    await dialog.getByLabel('Until').fill('22:00');
    await expect(dialog.getByRole('alert')).toContainText('must end at another time');
    await dialog.getByLabel('Until').fill('06:30');
    await dialog.getByLabel('Time zone').selectOption('Asia/Tokyo');
    await expect
      .poll(async () => (await settings()).notifications)
      .toMatchObject({
        events: { merged: true, budget: false, question: true },
        quiet_hours: { from: 22 * 60, to: 6 * 60 + 30 },
        time_zone: 'Asia/Tokyo',
      });
    await page.screenshot({ path: info.outputPath('events.png') });
    await expectAccessible(page);

    await dialog.getByRole('tab', { name: 'Phone' }).click();
    await dialog.getByLabel('Push to your phone').selectOption('ntfy');
    await button(dialog, 'Save').click();
    await expect(dialog.getByRole('alert')).toHaveText('Push needs an address');
    await dialog.getByLabel('Topic address').fill(ntfy.address);
    await dialog.getByLabel('Token, if').fill(ntfy.token);
    await button(dialog, 'Save and test').click();
    await expect(dialog.getByRole('status')).toContainText('the test was delivered');
    expect(await ntfy.messages()).toMatchObject([{ message: 'Push works. This is a test.' }]);
    expect(filesHolding((await call(page, 'app.status', {})).home, ntfy.token)).toEqual([]);
    await page.screenshot({ path: info.outputPath('phone.png') });
    await expectAccessible(page);

    // The token was for the first address, so it does not follow to another.
    await call(page, 'settings.set', { path: ['push', 'address'], value: `${ntfy.address}-2` });
    await expect(call(page, 'push.test', {})).rejects.toThrow('answered 403');
    expect(dunst.titles()).toEqual(['Notifications work']);
  } finally {
    await Promise.all([keyring.stop(), ntfy.stop()]);
  }
});
