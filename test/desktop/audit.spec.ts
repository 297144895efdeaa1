import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { DAY, openLogbook } from '../engine/audit/logbook.ts';
import { temporaryFolder } from '../support/git.ts';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

test('the audit log starts empty, fills as things happen, and opens their item or run', async ({
  project: { page },
}) => {
  await link(page, 'Audit log').click();
  await expect(page.getByText('Nothing has happened yet')).toBeVisible();
  await expect(button(page, 'Export')).toBeDisabled();
  await expectAccessible(page);

  await openIssues(page, 'Slow start');
  await call(page, 'items.hold', { item: 'acme/api#1' });
  await row(page, 'Done: add the label "hold"').click();
  await expect(panel(page)).toContainText('Slow start');
  await page.keyboard.press('Escape');
  await page.mouse.move(0, 0);

  const { run } = await call(page, 'runs.start', { repo: 'acme/api', task: 'Tidy the notes' });
  await call(page, 'runs.stop', { run });
  await call(page, 'level.set', { level: 1 });
  await row(page, 'Stopped by you.').click();
  await expect(panel(page)).toContainText('Tidy the notes');
  await page.keyboard.press('Escape');

  await link(page, 'Home').click();
  await page.getByRole('region', { name: 'Audit log summary' }).scrollIntoViewIfNeeded();
  await button(page, 'Show the sensitive events of the last 24 hours: 1').click();
  await expect(button(page, 'Sensitive only')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.getByRole('main').getByRole('status')).toHaveText('1 match');
  await expectAccessible(page);
  await row(page, 'Set level to 1.').click();
  await expect(page.getByRole('dialog')).toContainText('level.changed (sensitive)');
  await expectAccessible(page);
});

test('a long log is searched, saved, exported, scrolled to its end and pruned', async ({ launch }) => {
  const book = openLogbook();
  const now = (book.clock.now = Date.now());
  await book.write([
    { at: now - 90 * DAY, text: `The first of all: ${'a'.repeat(60)}!` },
    ...Array.from({ length: 1200 }, (_, index) => ({
      at: now - DAY,
      text: `Turn ${index} ended.`,
      repoId: 2,
    })),
    { action: 'merge.failed', text: 'Could not merge <b>it</b>. The base moved.', repoId: 1 },
    { actor: 'owner', action: 'merge.done', text: 'Done: merge it.', repoId: 1 },
  ]);
  const { page, app } = await launch({ SKEP_HOME: book.home.root });
  const main = page.getByRole('main');
  const field = page.getByRole('textbox', { name: 'Search the audit log' });
  const count = main.getByRole('status');
  await link(page, 'Audit log').click();
  await expect(main).toContainText('1,203 events');
  expect(await page.getByRole('row').count()).toBeLessThan(40);
  await expectAccessible(page);
  await row(page, 'Done: merge it.').focus();
  await expect(async () => {
    await page.keyboard.press('End');
    await expect(row(page, 'The first of all')).toBeVisible({ timeout: 500 });
  }).toPass();

  await field.pressSequentially('moved first');
  await expect(count).toHaveText('2 matches');
  await expect(row(page, 'Could not merge <b>it</b>').locator('mark')).toHaveText('moved');
  await field.fill('/(merge/');
  await expect(main.getByRole('alert')).toContainText('Unterminated group');
  await field.fill('/(a+)+$(?<!a)/');
  await expect(main.getByRole('alert')).toContainText('The pattern took too long');
  await expectAccessible(page);
  await field.fill('/^merge\\./');
  await expect(count).toHaveText('2 matches');
  await button(page, 'Filter').click();
  await page.getByLabel('Who').selectOption('You');
  await expect(count).toHaveText('1 match');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await button(page, 'Saved').click();
  await page.getByRole('menuitem', { name: 'Save this search' }).click();
  await page.getByLabel('Name').fill('My merges');
  await button(page, 'Save').click();
  await field.fill('nowhere');
  await button(page, 'Show all').click();
  await expect(main).toContainText('1,203 events');
  await button(page, 'Saved').click();
  await page.getByRole('menuitem', { name: 'My merges' }).click();
  await expect(field).toHaveValue('/^merge\\./');
  await expect(count).toHaveText('1 match');

  const filePath = join(temporaryFolder(), 'audit.jsonl');
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, filePath);
  await button(page, 'Export').click();
  await expect(page.getByText('Saved 1 entry.').first()).toBeVisible();
  expect(JSON.parse(readFileSync(filePath, 'utf8'))).toMatchObject({
    action: 'merge.done',
    repo: 'acme/api',
  });

  await link(page, 'Audit log').click();
  await button(page, 'Kept 730 days').click();
  await page.getByLabel('Days').fill('3');
  await expect(button(page, 'Save')).toBeDisabled();
  await page.getByLabel('Days').fill('30');
  await button(page, 'Save and remove older').click();
  await expect(button(page, 'Kept 30 days')).toBeVisible();
  await field.fill('first pruned');
  await expect(count).toHaveText('1 match');
  await expect(row(page, 'Removing 1 entry')).toBeVisible();
});
