import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { createRepository } from '../support/git.ts';
import {
  test as base,
  button,
  call,
  expectAccessible,
  link,
  panel,
  row,
  terminal,
} from '../support/window.ts';

const KEY = 'dummy-key-0123456789abcdef';

const test = base.extend({
  project: async ({ home, launch }, use) => {
    const settings = {
      repos: [{ name: 'acme/api', path: createRepository().path, setup: 'echo setting up' }],
      backends: { mine: { kind: 'command', command: ['sh', '-c', 'echo listening; PS1="$ " exec sh'] } },
      agents: { defaults: { backend: 'mine' } },
    };
    writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
    const launched = await launch({ DUMMY_API_KEY: KEY });
    await expect(launched.page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
    await use(launched);
  },
});

async function enter(view: Locator, command: string) {
  await expect(view).toContainText('listening');
  await view.locator('.xterm-helper-textarea').focus();
  await view.page().keyboard.insertText(command);
  await view.page().keyboard.press('Enter');
}

const rowCount = (view: Locator) => view.locator('.xterm-rows > div').count();

test('the grid and a window show one terminal, with search, links and the clipboard', async ({
  project: { app, page },
}) => {
  await button(page, 'All terminals').click();
  await expect(page.getByRole('main')).toContainText('No live runs');
  for (const task of ['First', 'Second']) await call(page, 'runs.start', { repo: 'acme/api', task });
  const tile = (name: string) => page.getByRole('article', { name });
  const [first, second] = ['First', 'Second'].map((name) => tile(name).getByRole('group')) as [
    Locator,
    Locator,
  ];
  await enter(first, 'echo 蜂🐝$((6 * 7)); echo http://127.0.0.1/$((1 + 1))');
  await expect(first).toContainText('蜂🐝42');
  await expect(second).not.toContainText('42');

  await app.evaluate(({ shell, clipboard }) => {
    shell.openExternal = async (url) => clipboard.writeText(url);
  });
  const clipboard = () => app.evaluate(({ clipboard }) => clipboard.readText());
  await expect(async () => {
    await first.getByText('http://127.0.0.1/2').click({ force: true, position: { x: 20, y: 8 } });
    expect(await clipboard()).toBe('http://127.0.0.1/2');
  }).toPass();

  await page.keyboard.press(process.platform === 'darwin' ? 'Meta+f' : 'Control+Shift+f');
  await page.getByRole('textbox', { name: 'Find in the terminal' }).fill('🐝42');
  await expect(first.getByRole('status')).toHaveText('1 of 1');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+c');
  await expect.poll(clipboard).toBe('🐝42');
  await second.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Paste' }).click();
  await expect(second).toContainText('🐝42');

  const tileRows = await rowCount(first);
  const opening = app.waitForEvent('window');
  await button(tile('First'), 'Pop out').click();
  const popped = await opening;
  await enter(terminal(popped), 'echo rows=$(stty size)');
  await expect(first).toContainText(/rows=\d/);
  expect(await rowCount(first)).not.toBe(tileRows);
  await expect(first).toContainText(`rows=${await rowCount(terminal(popped))} `);
  await popped.close();
  await expect.poll(() => rowCount(first)).toBe(tileRows);

  await button(tile('Second'), 'Dock').click();
  await expect(page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
  await expect(terminal(page)).toContainText('🐝42');
});

test('the log follows a run, finds text in earlier pages, and is copied and exported masked', async ({
  home,
  project: { app, page },
}) => {
  await call(page, 'runs.start', { repo: 'acme/api', task: 'Count' });
  await link(page, 'Runs').click();
  await row(page, 'Count').click();
  await panel(page).getByRole('tab', { name: 'Log' }).click();
  const log = page.getByRole('group', { name: 'Log' });
  await expect(log).toContainText('listening');
  await page.getByRole('contentinfo').getByRole('button', { name: 'Count' }).click();
  await enter(terminal(page), `echo '<b>'${KEY}; seq 200000`);
  await expect(log.getByText('200000', { exact: true })).toBeInViewport();
  await expect(panel(page)).toContainText('Page 2 of 2');
  expect(await log.locator('.line').count()).toBeLessThan(300);

  await page.getByRole('textbox', { name: 'Find in the log' }).fill('<B>•');
  await page.keyboard.press('Enter');
  await expect(log.locator('[aria-current]')).toHaveText(`<b>${'•'.repeat(KEY.length)}`);
  await expectAccessible(page);

  await page.getByRole('combobox', { name: 'Round' }).selectOption({ index: 0 });
  await button(page, 'Copy this round').click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toContain('setting up');

  const file = join(home, 'saved.log');
  writeFileSync(file, 'to be replaced');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, file);
  await button(page, 'Export the whole log').click();
  await expect.poll(() => readFileSync(file, 'utf8').includes('\n199999\n200000')).toBe(true);
  expect(readFileSync(file, 'utf8').includes(KEY)).toBe(false);
});
