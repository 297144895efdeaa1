import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, type ElectronApplication, type Page } from '@playwright/test';
import { stringify } from 'yaml';
import { ROOT } from '../../bin/runtime.js';
import { desktopEnv, launchApp } from '../support/desktop.ts';
import { dunstSkipReason, startDunst } from '../support/dunst.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { startTrayHost } from '../support/tray-host.ts';

declare const skep: any;

const skipReason = dunstSkipReason();
test.skip(skipReason !== null, skipReason ?? '');

const cleanUps: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

function makeHome() {
  const home = temporaryFolder();
  const ask = `skep tool ask_owner '{"question":"Which colour?"}'`;
  const settings = {
    repos: [{ name: 'acme/api', path: createRepository().path }],
    backends: {
      busy: { kind: 'command', command: ['sh', '-c', 'echo "Hard at work"; sleep 600'] },
      asking: { kind: 'command', command: ['sh', '-c', ask] },
    },
    agents: { defaults: { backend: 'busy' } },
  };
  writeFileSync(join(home, 'skep.yaml'), stringify(settings));
  return home;
}

async function launch(home: string) {
  const launched = await launchApp({ home });
  cleanUps.push(() => launched.app.close());
  return { ...launched, exited: once(launched.app.process(), 'exit') };
}

const command = (home: string, ...args: string[]) =>
  promisify(execFile)(process.execPath, [join(ROOT, 'bin/skep.js'), ...args], {
    env: desktopEnv({ SKEP_HOME: home }),
  });

const start = (page: Page, task: string, backend: string) =>
  page.evaluate((input) => skep.call('runs.start', input), { repo: 'acme/api', task, backend });

async function closeWindows(app: ElectronApplication) {
  await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().forEach((window) => window.close()),
  );
  const renderers = () =>
    app.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab').length);
  // A call that meets a closing window can be lost.
  await expect(async () => expect(await renderers()).toBe(0)).toPass();
}

async function windowOpenedBy(app: ElectronApplication, action: () => Promise<unknown>) {
  const [page] = await Promise.all([app.waitForEvent('window'), action()]);
  return page;
}

/** The system's dialogs still show, and `press` stands for a click in the latest. */
async function watchDialogs(app: ElectronApplication) {
  const seen = await app.evaluateHandle(({ dialog }) => {
    const seen = { texts: [] as string[], press: (_button: string) => {} };
    const show = dialog.showMessageBox as any;
    dialog.showMessageBox = (...args: any[]) => {
      const { message, detail, buttons, signal } = args.at(-1);
      const closing = new AbortController();
      const options = { ...args.at(-1), signal: AbortSignal.any([signal, closing.signal]) };
      let pressed: string | undefined;
      seen.texts.push(`${message} ${detail} [${buttons}]`);
      seen.press = (button) => ((pressed = button), closing.abort());
      return show(...args.slice(0, -1), options).then((result: any) =>
        pressed ? { response: buttons.indexOf(pressed) } : result,
      );
    };
    return seen;
  });
  return {
    texts: () => seen.evaluate(({ texts }) => texts),
    press: (button: string) => seen.evaluate((seen, button) => void setImmediate(seen.press, button), button),
  };
}

test('work carries on in the tray, whose menu leads to it, pauses it and asks before quitting', async () => {
  const [home, tray, dunst] = [makeHome(), await startTrayHost(), await startDunst()];
  cleanUps.push(tray.stop, dunst.stop);
  const { app, page, exited } = await launch(home);
  const dialogs = await watchDialogs(app);
  await expect.poll(tray.labels).toEqual(['Nothing is running', 'Open Skep', 'Pause all', 'Quit Skep']);

  await start(page, 'Mend A & B', 'busy');
  await start(page, 'Paint it', 'asking');
  await closeWindows(app);
  expect((await dunst.next('Skep is still running')).body).toContain('tray');
  await expect
    .poll(tray.labels)
    .toEqual([
      ...[
        '1 needs you · 1 working',
        'Inbox',
        'Needs you: acme/api · Paint it',
        'Working',
        'acme/api: Mend A & B',
      ],
      ...['Open Skep', 'Pause all', 'Quit Skep'],
    ]);

  await tray.click('Pause all');
  await expect.poll(tray.labels).toContain('Paused · 1 needs you · 1 queued');
  await tray.click('Resume');
  await expect.poll(tray.labels).toContain('Pause all');

  const reopened = await windowOpenedBy(app, () => tray.click('acme/api: Mend A & B'));
  await expect(reopened.locator('.xterm-rows')).toContainText('Hard at work');
  await tray.click('Needs you: acme/api · Paint it');
  await expect(reopened.getByText('Which colour?').first()).toBeVisible();
  await closeWindows(app);

  await tray.click('Quit Skep');
  await expect
    .poll(dialogs.texts)
    .toEqual([
      expect.stringMatching(/^2 runs are live.*resume at the next start.*\[Keep running,Quit Skep]$/),
    ]);
  await dialogs.press('Keep running');
  await windowOpenedBy(app, () => tray.click('Open Skep'));
  await tray.click('Quit Skep');
  await expect.poll(dialogs.texts).toHaveLength(2);
  await dialogs.press('Quit Skep');
  expect(await exited).toEqual([0, null]);
  expect(existsSync(join(home, 'engine.json'))).toBe(false);

  // The runs resume, and the system's shutdown waits for no answer.
  const next = await launch(home);
  await expect.poll(() => tray.labels().catch(() => [])).toContain('1 needs you · 1 working');
  await next.app.evaluate(({ powerMonitor }) => void setImmediate(() => powerMonitor.emit('shutdown')));
  expect(await next.exited).toEqual([0, null]);
});

test('with no tray the owner is told once, gets back by `skep`, and SIGTERM overrules the question', async () => {
  const home = makeHome();
  const { app, page, exited } = await launch(home);
  const dialogs = await watchDialogs(app);
  await start(page, 'Mend it', 'busy');
  await closeWindows(app);
  await expect.poll(dialogs.texts).toEqual([expect.stringMatching(/still running.*start Skep again/)]);
  await dialogs.press('Keep running');

  for (const isLast of [false, true]) {
    const reopened = await windowOpenedBy(app, () => command(home));
    await expect(reopened.getByText('Mend it').first()).toBeVisible();
    if (!isLast) await closeWindows(app);
  }
  await app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!
      .items[0]!.submenu!.items.find(({ label }) => label === 'Quit Skep')!
      .click(),
  );
  await expect.poll(dialogs.texts).toEqual([expect.any(String), expect.stringContaining('1 run is live')]);

  process.kill(await app.evaluate(() => process.pid), 'SIGTERM');
  expect(await exited).toEqual([0, null]);
  expect(existsSync(join(home, 'engine.json'))).toBe(false);
});

test('Quit does not ask when nothing is live', async () => {
  const tray = await startTrayHost();
  cleanUps.push(tray.stop);
  const { exited } = await launch(makeHome());
  await tray.click('Quit Skep');
  expect(await exited).toEqual([0, null]);
});

test('where the system refuses notifications, the tray lists them and the window says so', async () => {
  const tray = await startTrayHost();
  cleanUps.push(tray.stop);
  const { app, page } = await launch(makeHome());
  await start(page, 'Paint it', 'asking');
  await closeWindows(app);
  await expect
    .poll(tray.labels)
    .toEqual(expect.arrayContaining(['Notifications that were blocked', 'Needs you: acme/api']));

  const reopened = await windowOpenedBy(app, () => tray.click('Needs you: acme/api'));
  await expect(reopened.getByText('Which colour?').first()).toBeVisible();
  await expect.poll(tray.labels).not.toContain('Notifications that were blocked');
  await reopened.getByRole('button', { name: 'Notifications blocked' }).click();
  await expect(reopened.getByRole('dialog')).toContainText('did not take the notification');

  const dunst = await startDunst();
  cleanUps.push(dunst.stop);
  await reopened.getByRole('button', { name: 'Send a test' }).click();
  await dunst.next('Notifications work');
  await expect(reopened.getByText(/Notifications blocked|did not take/)).toHaveCount(0);
});
