import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { createRepository } from '../support/git.ts';
import { button, expectAccessible, link, terminal, test } from '../support/window.ts';

test('first run says what is missing and leads to the sample', async ({ launch }) => {
  const { app, page } = await launch();
  await expect(page.getByRole('heading', { name: 'Welcome to Skep' })).toBeVisible();
  await expect(
    page.getByRole('region', { name: 'This computer' }).getByRole('listitem', { name: 'Claude Code' }),
  ).toBeVisible();
  await expect(page.getByText('scripted practice agent').first()).toBeVisible();
  await expect(button(page, 'New run')).toBeDisabled();
  await expect(button(page, 'New run')).toHaveAccessibleDescription('Add a repository first.');
  await expectAccessible(page);

  await button(page, 'Try the sample').click();
  await expect(button(page.getByRole('grid', { name: 'Activity' }), 'Fix')).toHaveCount(3);
  await expectAccessible(page);

  await button(page, 'Actions for skep/sample#1').click();
  await page.getByRole('menuitem', { name: 'Copy reference' }).click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('skep/sample#1');

  await link(page, 'Home').click();
  await expect(page.getByRole('region', { name: 'This computer' })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Actionable 3').first().click();
  await expect(page.getByText('Showing 3 of 3 open items')).toBeVisible();
});

test('a signed-out CLI offers its sign-in and the API key', async ({ home, launch }) => {
  const cli = '[ "$1" = --version ] && echo 1.2.3 && exit; echo "Paste the code"; read -r code';
  const settings = { backends: { claude: { kind: 'claude', command: ['sh', '-c', cli, 'sh'] } } };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
  const { page } = await launch({ ANTHROPIC_API_KEY: 'dummy-key' });

  await button(page, 'Sign in').click();
  await expect(terminal(page)).toContainText('Paste the code');
  // Escape belongs to the program, and must not close the dialog.
  await page.keyboard.press('Escape');
  await page.keyboard.type('code\n');
  await expect(page.getByRole('dialog')).toContainText('The sign-in has ended');
  await expectAccessible(page);
  await button(page, 'Close').click();

  await button(page, 'Use my API key').click();
  await expect(
    page.getByRole('listitem', { name: 'Claude Code' }).getByRole('img', { name: 'Ready' }),
  ).toBeVisible();
});

test('settings that cannot be read get a banner, not the first run', async ({ home, launch }) => {
  writeFileSync(join(home, 'skep.yaml'), 'level: 9\n');
  const { page } = await launch();
  await expect(page.getByRole('alert')).toContainText(/not applied.*level/);
  await expect(page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
});

test('a repository is saved only once its commands are confirmed', async ({ home, launch }) => {
  const repository = createRepository({ 'package.json': '{"scripts":{"test":"node --test"}}' });
  const file = join(home, 'skep.yaml');
  const settings = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const { page } = await launch();
  const dialog = page.getByRole('dialog');

  await button(page, 'Add my repository').click();
  await dialog.getByLabel('Folder or address').fill(join(home, 'nowhere'));
  await button(dialog, 'Continue').click();
  await expect(dialog.getByRole('alert')).toContainText('nowhere');

  await dialog.getByLabel('Folder or address').fill(repository.path);
  await button(dialog, 'Continue').click();
  await expect(dialog.getByLabel('Verify command')).toHaveValue('npm test');
  await dialog.getByLabel('Verify command').clear();
  await expect(dialog).toContainText('recorded as a skip');
  await expectAccessible(page);
  expect(settings()).not.toContain(repository.path);

  await button(dialog, 'Add repository').click();
  const card = page.getByRole('article');
  await expect(card).toContainText('recorded as a skip');
  expect(settings()).toContain(repository.path);
  await expectAccessible(page);

  await card.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Settings' }).click();
  await dialog.getByLabel('Verify command').fill('make check');
  await button(dialog, 'Save settings').click();
  await expect(card).toContainText('make check');

  await card.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: 'Remove' }).click();
  await button(dialog, 'Remove repository').click();
  await expect(page.getByText('No repositories yet')).toBeVisible();
});
