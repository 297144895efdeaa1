import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { openBooks } from '../engine/cost/books.ts';
import { temporaryFolder } from '../support/git.ts';
import { button, expectAccessible, link, panel, row, test } from '../support/window.ts';

test('Cost adds up, names what it cannot price, exports, takes a price and ranks models', async ({
  launch,
}) => {
  const books = openBooks();
  books.clock.now = Date.now();
  books.history(6, 'steady-5-5', 'merged');
  books.history(2, 'newcomer', 'closed');
  books.use(books.run({ title: '=Tidy <b>up</b>' }), { model: 'home-grown', cost: null });
  books.run({ title: 'Silent work' });
  const settingsFile = books.ledger.settings.path;
  await books[Symbol.asyncDispose]();
  const settings = () => parse(readFileSync(settingsFile, 'utf8'));

  const { page, app } = await launch({ SKEP_HOME: dirname(settingsFile) });
  await expect(page.getByRole('main')).toContainText('Estimate, 7 days$8.00+');
  await link(page, 'Cost').click();
  await expect(page.getByRole('main')).toContainText('not a bill');
  await expect(page.getByRole('main')).toContainText('Per merged PR$1.33+');
  await expect(row(page, 'home-grown')).toContainText('Unpriced');
  await button(page, 'Run').click();
  await expect(row(page, 'Silent work')).toContainText('Unknown');
  await expectAccessible(page);
  await row(page, '=Tidy <b>up</b>').getByRole('button').click();
  await expect(panel(page)).toContainText('=Tidy <b>up</b>');
  await page.keyboard.press('Escape');

  const filePath = join(temporaryFolder(), 'usage.csv');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, filePath);
  await button(page, 'Export CSV').click();
  await expect(page.getByText('Saved the usage.').first()).toBeVisible();
  expect(readFileSync(filePath, 'utf8')).toContain("'=Tidy <b>up</b>");

  await button(page, 'Set a price').click();
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('home-grown');
  await page.getByRole('textbox', { name: 'Input' }).fill('0.5');
  await page.getByRole('textbox', { name: 'Output' }).fill('two');
  await expect(button(page, 'Save price')).toBeDisabled();
  await page.getByRole('textbox', { name: 'Output' }).fill('2');
  await button(page, 'Save price').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(settings().prices).toEqual({ 'home-grown': { input: 0.5, output: 2 } });

  for (const name of ['Tokens', 'PRs by model']) {
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Search' }).fill(name);
    await page.getByRole('option', { name, exact: true }).click();
    await expect(page.getByRole('tab', { name, selected: true })).toBeVisible();
  }
  await expect(row(page, 'steady-5.5').getByRole('cell')).toHaveText([
    '1',
    '6',
    '100%',
    '100%',
    '0%',
    '0%',
    '0.61',
  ]);
  await page.getByRole('switch', { name: 'Give unattended work to the best-ranked model' }).check();
  await expect.poll(() => settings().governor?.route_to_best_model).toBe(true);
  await expectAccessible(page);
});
