import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

const saved = (home: string) => parse(readFileSync(join(home, 'skep.yaml'), 'utf8'));

test('the level is raised through its dry run, and only the ticked issue is taken', async ({
  project: { page },
  home,
}) => {
  await openIssues(page, 'Crash on start', 'Rename the flag');
  await call(page, 'settings.set', { path: ['limits', 'load'], value: 1000 });
  const dialog = page.getByRole('dialog');

  await page.getByRole('button', { name: 'Search or run a command' }).click();
  await dialog.getByRole('combobox').fill('level');
  await page.getByRole('option', { name: /^level/ }).click();
  await expect(dialog).toContainText('Only level 6 merges with no click');
  await dialog.getByRole('radio', { name: 'L5' }).check();
  await expect(dialog).toContainText('At most $20 or 50M tokens');
  await dialog.getByRole('checkbox', { name: 'Rename the flag' }).uncheck();
  await expect(dialog).toContainText('At most $10 or 25M tokens');
  await expectAccessible(page);
  expect(saved(home).level).toBeUndefined();
  await button(page, 'Set level 5').click();

  await link(page, 'Governor').click();
  await expect(page.getByRole('region', { name: 'Started' }).getByRole('listitem')).toHaveText([
    /Crash on start.*level 5 lets scanner/,
  ]);
  await button(page, 'Pause all').click();
  await page.getByRole('tab', { name: 'Hold list' }).click();
  await page
    .getByRole('region', { name: 'Kept back' })
    .getByRole('button', { name: 'Rename the flag' })
    .click();
  await panel(page).getByRole('button', { name: 'Actions for' }).click();
  await page.getByRole('menuitem', { name: 'Let Skep take it' }).click();
  await page.getByRole('tab', { name: 'Starts and waits' }).click();
  await expect(page.getByRole('region', { name: 'Waiting' }).getByRole('listitem')).toHaveText([
    /Crash on start.*paused/,
    /acme\/api#2.*paused/,
  ]);

  await link(page, 'Projects').click();
  const card = page.getByRole('article', { name: 'acme/api' });
  await button(card, 'L5 Semi-autonomous').click();
  await dialog.getByRole('radio', { name: 'L1' }).check();
  await expect(dialog).toContainText('1 unattended run would stop');
  await button(page, 'Pin to level 1').click();
  await expect(card).toContainText('Pinned to L1');
  expect(saved(home)).toMatchObject({ level: 5, repos: [{ level: 1 }] });
  await link(page, 'Runs').click();
  await expect(row(page, 'Crash on start')).toContainText('Stopped');
});

test('cadences, budgets and quiet hours are edited in place, and bad input changes nothing', async ({
  project: { page },
  home,
}) => {
  const enter = async (name: string, text: string) => {
    await page.getByRole('textbox', { name }).fill(text);
    await page.keyboard.press('Enter');
  };
  await call(page, 'settings.set', { path: ['agents', 'guide', 'cadence'], value: '2d' });
  await link(page, 'Governor').click();
  await page.getByRole('tab', { name: 'Cadence' }).click();
  await enter("guide's survey while busy", '15');
  await expect(page.getByRole('alert')).toHaveText(/^Expected a duration/);
  expect(saved(home).agents.guide.cadence).toBe('2d');
  await enter("guide's survey while busy", 'off');
  await expect
    .poll(() => saved(home).agents.guide.cadence)
    .toEqual({ idle: '2d', quiet: '2d', busy: 'off', surge: '2d' });
  await button(page, "Reset guide's survey").click();
  await expect(page.getByRole('textbox', { name: "guide's survey while busy" })).toHaveValue('4h');
  await button(row(page, 'architect'), 'Nowhere').click();
  await page.getByRole('checkbox', { name: 'acme/api' }).check();
  await expect.poll(() => saved(home).repos[0].surveys).toEqual(['architect']);
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'Budget' }).click();
  await enter('Dollars a period', '-5');
  await expect(page.getByRole('alert')).toHaveText(/^Expected an amount above 0/);
  await enter('Dollars a period', '20');
  await enter('Tokens in this repository', '2.5M');
  await expect(page.getByRole('region', { name: 'Used this week' })).toContainText(
    /of \$20 or 150M tokens.*acme\/api.*of 2.5M tokens/,
  );
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Laptop and limits' }).click();
  await enter('Quiet hours', '22:00-7:00');
  await expect(page.getByRole('textbox', { name: 'Quiet hours' })).toHaveValue('22:00-07:00');
  await page.getByRole('checkbox', { name: 'Stage labels' }).check();
  await expect.poll(() => saved(home).governor).toEqual({ stage_labels: true });
});
