import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { parse } from 'yaml';
import { launchApp } from '../support/desktop.ts';
import { createRepository, temporaryFolder } from '../support/git.ts';
import { startGitHub } from '../support/github/index.ts';

test('a clone leads to signing in, and a pick from the list is tested and saved', async ({}, info) => {
  const github = await startGitHub();
  const files = { 'api/package.json': '{"scripts":{"test":"node t"}}', DCO: 'Certificate' };
  const { name } = await github.createRepo({ name: 'maintainer/honey', files });
  const clone = createRepository();
  clone.git('remote', 'add', 'origin', `${github.url}/${name}.git`);
  const home = temporaryFolder();
  const env = join(temporaryFolder(), '.env.test');
  writeFileSync(env, 'from the laptop\n');
  const { app, page } = await launchApp({ home, env: { TOKEN: github.token } });
  const dialog = page.getByRole('dialog');
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  async function look(what: string) {
    for (const [colorScheme, width] of [
      ['light', 1440],
      ['dark', 900],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
      await page.screenshot({ path: info.outputPath(`${what}-${colorScheme}.png`) });
    }
  }

  try {
    await page.getByRole('button', { name: 'Add my repository' }).click();
    await dialog.getByLabel('Folder or address').fill(clone.path);
    await press('Continue');
    await expect(dialog.getByRole('radio', { name: name })).toBeChecked();
    await press('Continue');
    await dialog.getByRole('radio', { name: 'Token variable' }).check();
    await dialog.getByLabel('Variable name').fill('TOKEN');
    await press('Sign in');
    await expect(dialog).toContainText('The repository has DCO');

    await press('Back');
    await dialog.getByLabel('Folder or address').fill('hon');
    await expect(dialog.getByRole('option', { name })).toBeVisible();
    await look('list');
    await dialog.getByRole('option', { name }).click();
    await dialog.getByLabel('Sub-folder').fill('api');
    await expect(dialog.getByLabel('Verify command')).toHaveValue('npm test');
    await dialog.getByLabel('Verify command').fill('cat ../.env.test');
    await dialog.getByText('Files to copy').click();
    await press('Add a file');
    await dialog.getByLabel('File on this computer').fill(env);
    await press('Test');
    await expect(dialog).toContainText('Passed on a clean checkout');
    await expect(dialog.getByRole('group', { name: 'Terminal' })).toContainText('from the laptop');
    await dialog.getByText('Conventions', { exact: true }).click();
    await dialog.getByLabel('Merge method').selectOption('squash');
    await dialog.getByText('Network', { exact: true }).click();
    await dialog.getByLabel('The usual package registries').uncheck();
    await dialog.getByLabel('More hosts').fill('a.example.test, *.b.example.test');
    await look('form');

    const saved = () => parse(readFileSync(join(home, 'skep.yaml'), 'utf8')).repos;
    expect(saved()).toBeUndefined();
    await press('Add repository');
    await expect(dialog).toBeHidden();
    expect(saved()).toMatchObject([
      { name, workdir: 'api', copy: { '.env.test': env }, merge: 'squash', commit: { sign_off: true } },
    ]);
    expect(saved()).toMatchObject([{ hosts: ['a.example.test', '*.b.example.test'], registries: false }]);
  } finally {
    await app.close();
    await github.stop();
  }
});
