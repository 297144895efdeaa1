import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test, type Page } from '@playwright/test';
import { stringify } from 'yaml';
import { launchApp } from '../support/desktop.ts';
import { startFlakyProxy } from '../support/flaky-proxy.ts';
import { temporaryFolder } from '../support/git.ts';
import { startGitHub } from '../support/github/index.ts';
import { keyringSkipReason, startKeyring } from '../support/keyring.ts';
import { filesHolding } from '../support/secret-search.ts';
import { shellAgent } from '../support/skep.ts';

type Within = Pick<Page, 'getByRole'>;
const button = (within: Within, name: string | RegExp) => within.getByRole('button', { name, exact: true });
const dialog = (page: Page, name: string) => page.getByRole('dialog', { name });
const row = (page: Page, title: string) => page.getByRole('row').filter({ hasText: title });
const panel = (page: Page) => page.getByRole('complementary', { name: 'Details' });
const sync = (page: Page) => page.getByRole('group', { name: 'Sync' });

const cleanUps: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function launch(home: string, env: Record<string, string>) {
  const launched = await launchApp({ home, env });
  cleanUps.push(() => launched.app.close());
  launched.page.setDefaultTimeout(120_000);
  return launched;
}

async function expectAccessible(page: Page, name: string, colorScheme: 'light' | 'dark') {
  await page.emulateMedia({ colorScheme });
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

async function beginSignIn(page: Page, url: string) {
  await button(page, 'Accounts').click();
  await button(page, 'Add an account').click();
  const signIn = dialog(page, 'Sign in');
  await signIn.getByLabel('Address').fill(url);
  await signIn.getByRole('radio', { name: 'Paste a token' }).check();
  return signIn;
}

test('from first run to a merge on GitHub, with the token in a real keyring', async () => {
  const missing = keyringSkipReason();
  test.skip(missing !== null, missing ?? '');
  const [github, keyring] = await Promise.all([startGitHub(), startKeyring()]);
  cleanUps.push(github.stop, keyring.stop);
  const repo = await github.createRepo({ name: 'acme/api', files: { 'answer.txt': '41\n' }, private: true });
  await repo.openIssue({ title: 'The answer is wrong' });
  const home = temporaryFolder();
  writeFileSync(
    join(home, 'skep.yaml'),
    stringify(shellAgent('echo 42 > answer.txt; git commit -qam "Answer with 42"')),
  );
  const first = await launch(home, keyring.env);

  await expect(first.page.getByRole('heading', { name: 'Welcome to Skep' })).toBeVisible();
  const signIn = await beginSignIn(first.page, github.url);
  await signIn.getByLabel('Token', { exact: true }).fill('dummy_wrong_token');
  await button(signIn, 'Sign in').click();
  await expect(signIn.getByRole('alert')).toContainText('does not accept the token');
  await expectAccessible(first.page, 'sign-in', 'light');
  await signIn.getByLabel('Token', { exact: true }).fill(github.token);
  await button(signIn, 'Sign in').click();
  await expect(dialog(first.page, 'Accounts')).toContainText(/maintainer.*of 5,000 requests/);
  await expectAccessible(first.page, 'accounts', 'dark');
  await first.app.close();

  // The token now has to come back out of the keyring.
  const { app, page } = await launch(home, keyring.env);
  await button(page, 'Add my repository').click();
  const adding = page.getByRole('dialog');
  await adding.getByLabel(/^Folder/).fill(`${github.url}/acme/api`);
  await button(adding, 'Continue').click();
  await button(adding, 'Add repository').click();
  await expect(sync(page)).toContainText(/Synced just now.*% quota left/);

  await page.getByRole('navigation').getByRole('link', { name: 'Activity' }).click();
  await button(row(page, 'The answer is wrong'), 'Fix').click();
  await page
    .getByRole('row')
    .filter({ has: button(page, 'Merge now') })
    .click({ timeout: 120_000 });
  await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText(/answer\.txt.*41.*42/s);
  await button(panel(page), 'Merge now').click();
  await expect.poll(() => repo.readFile('answer.txt')).toBe('42\n');
  await expect(row(page, 'The answer is wrong')).toHaveCount(0);
  await app.close();
  expect(filesHolding(home, github.token)).toEqual([]);
});

test('with no keychain a variable signs in, and what is done offline waits in sight', async () => {
  const github = await startGitHub();
  const network = await startFlakyProxy(github.url);
  cleanUps.push(github.stop, network.stop);
  const repo = await github.createRepo({ name: 'acme/api', private: true });
  await repo.openIssue({ title: 'Needs an answer' });
  const home = temporaryFolder();
  const forges = { hub: { kind: 'github', url: network.url, poll: '1s' } };
  writeFileSync(join(home, 'skep.yaml'), stringify({ forges, repos: [{ name: repo.name, forge: 'hub' }] }));
  const { app, page } = await launch(home, { HUB_TOKEN: github.token });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(900, 700));

  await button(sync(page), 'Sign in').click();
  const signIn = dialog(page, 'Sign in');
  if (process.platform === 'linux') {
    await signIn.getByRole('radio', { name: 'Paste a token' }).check();
    await expect(signIn).toContainText('no keychain');
  }
  await signIn.getByRole('radio', { name: 'Token variable' }).check();
  await signIn.getByLabel('Variable name').fill('HUB_TOKEN');
  await button(signIn, 'Sign in').click();
  await page.getByRole('navigation').getByRole('link', { name: 'Activity' }).click();
  await row(page, 'Needs an answer').getByText('Needs an answer').click();

  void network.inject(/./, { refuse: true, times: Infinity });
  for (const [index, text] of ['Keep this', 'Drop this'].entries()) {
    await panel(page).getByRole('textbox', { name: 'Comment' }).fill(text);
    await page.keyboard.press('Control+Enter');
    await expect(panel(page).getByRole('textbox', { name: 'Comment' })).toHaveValue('');
    await expect(panel(page).getByRole('list', { name: 'Waiting to be sent' })).toContainText(text);
    await expect(button(sync(page), `${index + 1} waiting`)).toBeVisible();
  }
  await expect(button(sync(page), 'Offline')).toBeVisible();
  await button(sync(page), '2 waiting').click();
  const waiting = dialog(page, 'Waiting actions').getByRole('listitem');
  await expect(waiting.first()).toContainText(/Keep this.*Cannot reach/s);
  await expectAccessible(page, 'waiting', 'light');
  await button(waiting.filter({ hasText: 'Drop this' }), 'Cancel').click();
  await expect(waiting).toHaveCount(1);

  network.heal();
  await expect(waiting).toHaveCount(0, { timeout: 90_000 });
  expect(await repo.api('GET', '/issues/1/comments')).toMatchObject([
    { body: expect.stringContaining('Keep this') },
  ]);
});
