import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';
import { ROOT } from '../../bin/runtime.js';
import { desktopEnv, launchApp, packagedApp, type Launched } from '../support/desktop.ts';
import { temporaryFolder } from '../support/git.ts';

declare const skep: any;

const LAUNCHER = join(ROOT, 'bin/skep.js');

const test = base.extend<{ home: string; launched: Launched; site: { url: string; requests: string[] } }>({
  home: ({}, use) => use(temporaryFolder()),
  launched: async ({ home }, use) => {
    const launched = await launchApp({ home });
    // Electron counts a page as loading for a moment longer than Playwright does, and would fail a second load.
    const window = await launched.app.browserWindow(launched.page);
    await expect.poll(() => window.evaluate(({ webContents }) => webContents.isLoading())).toBe(false);
    await use(launched);
    await launched.app.close();
  },
  site: async ({}, use) => {
    const requests: string[] = [];
    const server = createServer((request, response) => response.end(void requests.push(request.url!)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use({ url: `http://127.0.0.1:${(server.address() as any).port}/`, requests });
    server.close();
  },
});

const command = (home: string, ...args: string[]) =>
  promisify(execFile)(process.execPath, [LAUNCHER, ...args], { env: desktopEnv({ SKEP_HOME: home }) });
const status = ({ page }: Launched) => page.evaluate(() => skep.call('app.status', {}));
const windowCount = ({ app }: Launched) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
const outcome = (work: Promise<unknown>) =>
  work.then(
    () => 'succeeds',
    () => 'fails',
  );

test('the page has the bridge, no Node and no permissions', async ({ launched: { page } }) => {
  const seen = await page.evaluate(async () => ({
    node: ['require', 'process', 'Buffer', 'module', 'ipcRenderer'].filter((name) => name in window),
    bridge: Object.keys(skep).sort(),
    notifications: await Notification.requestPermission(),
    clipboard: (await navigator.permissions.query({ name: 'clipboard-read' as any })).state,
  }));
  expect(seen).toEqual({
    node: [],
    bridge: ['attachTerminal', 'call', 'desktop', 'onNavigate', 'platform', 'subscribe'],
    notifications: 'denied',
    clipboard: 'denied',
  });
});

test('the content security policy stops injected code and outside requests', async ({
  launched: { page },
  site,
}) => {
  await page.evaluate((url) => {
    const violations: string[] = ((window as any).violations = []);
    document.addEventListener('securitypolicyviolation', (event) =>
      violations.push(event.effectiveDirective),
    );
    const add = (tag: string, properties: object) =>
      document.body.append(Object.assign(document.createElement(tag), properties));
    add('script', { textContent: 'window.injected = true' });
    add('img', { src: url });
    add('iframe', { src: url });
    setTimeout('window.injected = true');
    fetch(url).catch(() => {});
  }, site.url);
  await expect
    .poll(() => page.evaluate(() => (window as any).violations))
    .toEqual(
      expect.arrayContaining(['script-src-elem', 'script-src', 'img-src', 'frame-src', 'connect-src']),
    );
  expect(await page.evaluate(() => 'injected' in window)).toBe(false);
  expect(site.requests).toEqual([]);
});

test("the app's scheme serves the page's own files and no others", async ({ launched: { app } }) => {
  const statuses = await app.evaluate(({ net }) =>
    Promise.all(
      [
        'window/index.html',
        'window/../main/cli.js',
        'window/..%2fmain/cli.js',
        'window/assets',
        'other/index.html',
      ].map(async (path) => (await net.fetch(`skep-app://${path}`)).status),
    ),
  );
  expect(statuses).toEqual([200, 404, 404, 404, 404]);
});

test('bad names and arguments are refused, and the app carries on', async ({ launched }) => {
  const replies = await launched.page.evaluate(() =>
    Promise.all([
      skep.call(7, {}),
      skep.call('constructor', {}),
      skep.call('app.pause', { paused: 'yes' }),
      skep.call('app.pause', { paused: true, extra: 1 }),
      skep.desktop('constructor', {}),
      skep.desktop('copy', { text: 7 }),
      skep.desktop('popOutTerminal', { terminal: '../x', title: 'x' }),
      new Promise((resolve) => skep.subscribe('constructor', {}, resolve)),
      new Promise((resolve) => skep.subscribe('summary', 'text', resolve)),
    ]),
  );
  for (const reply of replies)
    expect(reply).toMatchObject({ ok: false, code: expect.stringMatching(/^(invalid|not-found)$/) });
  const screen = await launched.page.evaluate(
    () => new Promise((resolve) => skep.attachTerminal('../skep', resolve)),
  );
  expect(screen).toMatchObject({ type: 'screen', data: expect.stringMatching(/^id: /) });
  expect(await status(launched)).toMatchObject({ ok: true, value: { summary: { paused: false } } });
});

test('a window that Skep did not open is refused, even with the same page and preload', async ({
  launched,
}) => {
  const replies = await launched.app.evaluate(
    async ({ BrowserWindow }, { preload, url }) => {
      const foreign = new BrowserWindow({ show: false, webPreferences: { preload } });
      await foreign.loadURL(url);
      return foreign.webContents.executeJavaScript(`Promise.all([
        skep.call('app.pause', { paused: true }),
        skep.desktop('copy', { text: 'x' }),
        new Promise((resolve) => skep.subscribe('summary', {}, resolve)),
      ])`);
    },
    { preload: join(ROOT, 'out/preload/index.cjs'), url: launched.page.url() },
  );
  expect(replies.map((reply: any) => reply.code)).toEqual(['refused', 'refused', 'refused']);
  expect(await status(launched)).toMatchObject({ value: { summary: { paused: false } } });
});

test("another page in Skep's own window is refused", async ({ launched: { app } }) => {
  const reply = await app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    await webContents.loadURL('data:text/html,elsewhere');
    return webContents.executeJavaScript(`skep.call('app.status', {})`);
  });
  expect(reply).toMatchObject({ ok: false, code: 'refused' });
});

test('the page cannot leave or open a window', async ({ launched, site }) => {
  const seen = await launched.app.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const attempt = new Promise<any>((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    const opened = await webContents.executeJavaScript(`window.open(${JSON.stringify(url)}) !== null`, true);
    await webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`, true);
    return { opened, prevented: await attempt, url: webContents.getURL() };
  }, site.url);
  expect(seen).toEqual({ opened: false, prevented: true, url: expect.stringMatching(/^skep-app:/) });
  expect(await windowCount(launched)).toBe(1);
  expect(site.requests).toEqual([]);
});

test('only web links are handed to the browser', async ({ launched: { app, page }, site, home }) => {
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  for (const url of [`file://${home}/skep.yaml`, 'javascript:void 0', site.url]) {
    expect(await page.evaluate((url) => skep.desktop('openLink', { url }), url)).toMatchObject({
      ok: url === site.url,
    });
  }
  expect(await opened.jsonValue()).toEqual([site.url]);
});

test('streams end when their page reloads, crashes or closes', async ({ launched: { app, page } }) => {
  await page.evaluate(() => skep.desktop('popOutTerminal', { terminal: 'keeps-the-app-open', title: 'x' }));
  const endings = await app.evaluate(async ({ BrowserWindow, ipcMain }) => {
    const window = BrowserWindow.getAllWindows().find((each) => each.getTitle() !== 'x')!;
    const { webContents } = window;
    const endings = {
      reload: () => webContents.reload(),
      crash: () => process.kill(webContents.getOSProcessId(), 'SIGKILL'),
      close: () => window.close(),
    };
    const ended = [];
    for (const [name, end] of Object.entries(endings)) {
      const closed = new Promise((resolve) =>
        ipcMain.on(
          'skep:view',
          (event, request) => request.params === null && event.ports[0]!.once('close', resolve),
        ),
      );
      await webContents.executeJavaScript(
        `new Promise((resolve) => skep.subscribe('summary', null, resolve))`,
      );
      const loaded =
        name !== 'close' && new Promise<void>((resolve) => webContents.once('did-finish-load', resolve));
      end();
      await Promise.all([closed, loaded]);
      ended.push(name);
    }
    return ended;
  });
  expect(endings).toEqual(['reload', 'crash', 'close']);
});

test('a second instance shows the first one and exits', async ({ launched, home }) => {
  const before = await status(launched);
  const window = await launched.app.browserWindow(launched.page);
  await window.evaluate((window) => window.hide());
  expect((await command(home)).stdout).toContain('already open');
  await expect.poll(() => window.evaluate((window) => window.isVisible())).toBe(true);
  expect(await windowCount(launched)).toBe(1);
  expect((await status(launched)).value.pid).toBe(before.value.pid);
});

test('the window comes back at its last size, and survives a damaged record of it', async ({ home }) => {
  const sizeAtLaunch = async () => {
    const { app, page } = await launchApp({ home });
    const window = await app.browserWindow(page);
    const size = await window.evaluate((window) => window.getSize());
    await window.evaluate((window) => window.setSize(910, 610));
    await expect.poll(() => page.evaluate(() => outerWidth)).toBe(910);
    await app.close();
    return size;
  };
  const first = await sizeAtLaunch();
  expect(await sizeAtLaunch()).toEqual([910, 610]);
  writeFileSync(join(home, 'desktop/window.json'), '{"bounds":');
  expect(await sizeAtLaunch()).toEqual(first);
});

test('the packaged command reaches the packaged app', async ({ home }) => {
  const launched = await launchApp({ home, packaged: true });
  try {
    expect(await status(launched)).toMatchObject({ ok: true });
    const { stdout } = await promisify(execFile)(packagedApp().command, ['runs', '--json'], {
      env: desktopEnv({ SKEP_HOME: home }),
      shell: process.platform === 'win32',
    });
    expect(JSON.parse(stdout)).toEqual([]);
  } finally {
    await launched.app.close();
  }
});

test.describe('started by the launcher', () => {
  test.skip(process.platform === 'win32', 'Windows has no signals');

  const started: ReturnType<typeof spawn>[] = [];
  const start = (home: string, ...args: string[]) => {
    const child = spawn(process.execPath, [LAUNCHER, ...args], {
      env: desktopEnv({ SKEP_HOME: home }),
      detached: true,
    });
    started.push(child);
    return child;
  };
  const engineAnswers = (home: string) => expect.poll(() => outcome(command(home, 'status')));
  test.afterEach(async () => {
    for (const child of started.splice(0)) if (child.kill()) await once(child, 'exit');
  });

  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    test(`the app closes its engine on ${signal}`, async ({ home }) => {
      const launcher = start(home);
      await engineAnswers(home).toBe('succeeds');
      // Ctrl-C reaches the whole group, so the app hears it twice.
      process.kill(signal === 'SIGINT' ? -launcher.pid! : launcher.pid!, signal);
      expect(await once(launcher, 'exit')).toEqual([0, null]);
      expect(existsSync(join(home, 'engine.json'))).toBe(false);
    });
  }

  test('a killed launcher leaves no engine behind', async ({ home }) => {
    const launcher = start(home, 'serve');
    await engineAnswers(home).toBe('succeeds');
    launcher.kill('SIGKILL');
    // The engine shares the launcher's pipes, so they close only once it has gone too.
    launcher.stdout!.resume();
    launcher.stderr!.resume();
    await once(launcher, 'close');
    await engineAnswers(home).toBe('fails');
  });

  test('the app says why it cannot start beside `skep serve`', async ({ home }) => {
    start(home, 'serve');
    await engineAnswers(home).toBe('succeeds');
    let errors = '';
    start(home).stderr!.on('data', (text) => (errors += text));
    await expect.poll(() => errors).toMatch(/Skep cannot start\. .*(already|another)/i);
  });
});
