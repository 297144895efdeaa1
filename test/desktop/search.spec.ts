import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { parse } from 'yaml';
import { call, panel, test } from '../support/window.ts';

const field = (page: Page) => page.getByRole('combobox', { name: 'Search' });
const selected = (page: Page) => page.getByRole('listbox').getByRole('option', { selected: true });

async function search(page: Page, text: string, key = 'ControlOrMeta+k') {
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.keyboard.press(key);
  await expect(field(page)).toBeFocused();
  await page.keyboard.type(text);
}

async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().include('[role=dialog]').analyze();
    expect(violations).toEqual([]);
  }
}

test('the palette finds items, runs and repositories, and opens them', async ({ project: { page } }) => {
  const { keyboard } = page;
  const open = (title: string, body = '') => call(page, 'items.create', { repo: 'acme/api', title, body });
  await open('Café menu shows <b>tags</b>');
  await open('Prices are wrong', 'Seen in the cafe');

  await search(page, 'cafe', '/');
  const found = page.getByRole('group', { name: 'Items' }).getByRole('option');
  await expect(page.getByRole('listbox')).toHaveAttribute('aria-busy', 'false');
  await expect(found).toContainText(['Café menu shows <b>tags</b>', 'Prices are wrong']);
  await expect(found.first().locator('mark')).toHaveText('Café');
  await expectAccessible(page);

  await keyboard.press('ArrowDown');
  await open('Another cafe');
  await expect(selected(page)).toContainText('Prices are wrong');
  await keyboard.press('Enter');
  await expect(panel(page)).toContainText('Seen in the cafe');

  const { run } = await call(page, 'runs.start', { repo: 'acme/api', task: 'Rename the cafeteria' });
  await search(page, 'cafeteria');
  await page.getByRole('group', { name: 'Runs' }).getByRole('option', { name: run }).click();
  await expect(panel(page)).toContainText('Rename the cafeteria');

  // In one task of the page, so that Enter is sure to come before any reply.
  await search(page, '');
  await field(page).evaluate(async (input: HTMLInputElement) => {
    for (const text of ['prices', '#1']) {
      input.value = text;
      input.dispatchEvent(new Event('input'));
      await Promise.resolve();
    }
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  });
  await expect(panel(page)).toContainText('Café menu');

  await search(page, '"zebra*');
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Nothing matches');
  await expectAccessible(page);
  await keyboard.press('Escape');

  await search(page, 'acme/api');
  await expect(field(page)).toHaveValue('acme/api');
  await keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Projects', level: 1 })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Remove Repository: acme/api' })).toBeVisible();
});

test('a simple setting is changed from the palette', async ({ project: { page }, home }) => {
  const saved = () => parse(readFileSync(join(home, 'skep.yaml'), 'utf8'));
  await search(page, 'limits agents');
  await page.keyboard.press('Enter');
  const value = page.getByRole('textbox', { name: 'limits.agents' });
  await expect(value).toHaveValue('2');
  await value.fill('many');
  await value.press('Enter');
  await expect(value).toHaveAccessibleErrorMessage(/^Expected a number/);
  await expectAccessible(page);
  expect(saved().limits).toBeUndefined();
  await value.fill('5');
  await value.press('Enter');
  await expect.poll(() => saved().limits).toEqual({ agents: 5 });

  await search(page, 'api merge');
  await expect(selected(page)).toContainText(/repos.acme\/api.merge.*Not set/);
  await page.keyboard.press('Enter');
  await page.getByRole('combobox', { name: 'repos.acme/api.merge' }).selectOption('squash');
  await page.getByRole('button', { name: 'Save setting' }).click();
  await expect.poll(() => saved().repos[0].merge).toBe('squash');
});
