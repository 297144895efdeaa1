import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { launchApp } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { startGitHub } from '../support/github/index.ts';
import { test as base, button, call, expectAccessible, link } from '../support/window.ts';

const ISSUES = [
  ['acme/api', 'Ship the parser', 'Depends on #2'],
  ['acme/api', 'Write the parser', ''],
  ['acme/api', 'Epic: parsing', '- [ ] #1\n- [x] #2'],
  ['acme/api', 'Rate limit is hit', ''],
  ['acme/web', 'Limit the rate', ''],
];

const test = base.extend<{ page: Page }>({
  page: async ({ home, launch }, use) => {
    const repos = ['acme/api', 'acme/web'].map((name) => ({ name, path: createRepository().path }));
    writeFileSync(join(home, 'skep.yaml'), JSON.stringify({ repos }));
    const { page } = await launch();
    await expect(page.getByRole('region', { name: 'Overview' })).toBeVisible();
    for (const [repo, title, body] of ISSUES) await call(page, 'items.create', { repo, title, body });
    await call(page, 'items.hold', { item: 'acme/api#4' });
    await use(page);
  },
});

const rows = (page: Page) =>
  page
    .getByRole('grid', { name: 'Items' })
    .getByRole('row')
    .filter({ has: page.getByRole('gridcell') });

test('a tile leads to its items, and a filter can be typed, pinned, changed and deleted', async ({
  page,
}) => {
  await expect(page.getByRole('group', { name: 'Issues by pile' })).toHaveText(
    /= 2 actionable\s*\+ 1 held\s*\+ 2 blocked\s*\+ 0 outside/,
  );
  await expectAccessible(page);
  await button(page, 'Held 1').click();
  await expect(rows(page)).toHaveText([/Rate limit is hit/]);
  await expect(page.getByText('Showing 1 of 5 open items · 4 hidden')).toBeVisible();

  await button(page, 'Clear filter').click();
  await expect(button(page.getByRole('article', { name: 'acme/api' }), 'Held · 1')).toBeVisible();
  await expectAccessible(page);
  const box = page.getByRole('textbox', { name: 'Filter items' });
  await box.pressSequentially('rate limit');
  await expect(rows(page)).toHaveCount(2);
  await button(page, 'Save filter').click();
  await page.getByLabel('Name').fill('Limits');
  await button(page.getByRole('dialog'), 'Save').click();
  await expect(link(page, 'Limits 2')).toBeVisible();

  await button(page, 'State').click();
  await page.getByRole('checkbox', { name: 'On hold 1' }).check();
  await expect(rows(page)).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await button(page, 'Saved').click();
  await page.getByRole('menuitem', { name: 'Update “Limits”' }).click();
  await expect(link(page, 'Limits 1')).toBeVisible();

  await page.reload();
  await link(page, 'Projects').click();
  await expect(box).toHaveValue('rate limit');
  await call(page, 'items.release', { item: 'acme/api#4' });
  await link(page, 'Limits 0').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete “Limits”' }).click();
  await button(page, 'Delete filter').click();
  await expect(link(page, 'Limits')).toBeHidden();
});

test('an epic unfolds in order, and its panel takes labels and keeps a comment being written', async ({
  page,
}) => {
  await link(page, 'Projects').click();
  await button(page, 'acme/api').click();
  await expect(rows(page)).toHaveText([/Epic: parsing/, /Rate limit/]);
  await button(page, 'Children of #3').click();
  await expect(rows(page)).toHaveText([/Epic: parsing/, /Write the/, /Ship the/, /Rate limit/]);

  await rows(page).first().click();
  const panel = page.getByRole('complementary', { name: 'Details' });
  const comment = panel.getByRole('textbox', { name: 'Comment' });
  await expect(panel.getByRole('list', { name: 'Children' }).getByRole('button')).toHaveText([/#2/, /#1/]);
  await expect(panel.getByRole('checkbox', { name: 'Done' })).toBeChecked();
  await comment.fill('Half a thought');
  await panel.getByLabel('Add a label').fill('parser');
  await page.keyboard.press('Enter');
  await expect(rows(page).first()).toContainText('parser');
  await expectAccessible(page);

  await panel.getByRole('link', { name: '#1' }).click();
  await expect(panel.getByRole('list', { name: 'Waits for' })).toContainText('Write the parser');
  await expect(comment).toHaveValue('');
  await button(panel, 'Close panel').click();
  await rows(page).first().click();
  await expect(comment).toHaveValue('Half a thought');
  await button(panel, 'Comment').click();
  await expect(panel.getByRole('article')).toContainText('Half a thought');
  await expect(comment).toHaveValue('');
  await button(panel, 'Remove label parser').click();
  await expect(rows(page).first()).not.toContainText('parser');
});

base(
  'while the forge is away, counts are unknown or aged, and a comment waits until it is cancelled',
  async () => {
    const github = await startGitHub();
    const repo = await github.createRepo();
    await repo.openIssue({ title: 'Groundwork' });
    await repo.openIssue({ title: 'Follow-up', body: 'Depends on #1' });
    const goAway = () => github.inject({ status: 503, times: Infinity });
    const comeBack = goAway();
    const home = temporaryFolder();
    const forges = { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '1s' } };
    writeFileSync(
      join(home, 'skep.yaml'),
      JSON.stringify({ forges, repos: [{ name: repo.name, forge: 'hub' }] }),
    );
    const { app, page } = await launchApp({ home, env: { HUB_TOKEN: github.token } });
    try {
      await expect(button(page, 'Issues Unknown')).toBeVisible();
      await expect(page.getByText(`Not read yet, so not counted: ${repo.name}`)).toBeVisible();
      await expectAccessible(page);
      comeBack();
      await expect(() => call(page, 'repos.sync', { repo: repo.name })).toPass();
      await button(page, 'Blocked 1').click();
      await rows(page).click();

      const panel = page.getByRole('complementary', { name: 'Details' });
      await button(panel, 'Fix anyway').click();
      await expect(page.getByRole('dialog')).toContainText('#1');
      await button(page.getByRole('dialog'), 'Cancel').click();

      goAway();
      await panel.getByRole('textbox', { name: 'Comment' }).fill('Second thoughts');
      await button(panel, 'Comment').click();
      const waiting = panel.getByRole('list', { name: 'Waiting to be sent' });
      await expect(waiting).toContainText(/Second thoughts.*server error/);
      await button(waiting, 'Cancel').click();
      await expect(waiting).toBeHidden();
      await link(page, 'Home').click();
      await expect(page.getByText(`The counts of ${repo.name} were last read`)).toBeVisible();
      await expect(button(page, 'Issues 2')).toBeVisible();
    } finally {
      await app.close();
      await github.stop();
    }
  },
);
