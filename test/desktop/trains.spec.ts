import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { startGitHub } from '../support/github/index.ts';
import { shellAgent } from '../support/skep.ts';
import { button, expectAccessible, link, panel, row, terminal, test } from '../support/window.ts';

test.setTimeout(170000);
let github: Awaited<ReturnType<typeof startGitHub>>;
test.beforeAll(async () => void (github = await startGitHub()));
test.afterAll(() => github?.stop());

function configure(home: string, name: string) {
  const settings = {
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '2s' } },
    repos: [{ name, forge: 'hub', verify: 'echo "$((40 + 2)) tests pass"' }],
    review: { auto: 'off' },
    limits: { load: 1000, free_memory_mb: 0, free_disk_mb: 0 },
    ...shellAgent('echo Finished > finish.txt'),
  };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
}

const tab = (page: Page, name: string) => page.getByRole('tab', { name }).click();
const detail = (page: Page) => page.getByRole('region', { name: 'Pull request', exact: true });

test('a stopped train shows its tests, is reverted again after a discard, and is resumed', async ({
  home,
  launch,
}) => {
  const repo = await github.createRepo({ files: { 'README.md': '# Test\n' } });
  await repo.status((await repo.tip())!, 'ci', 'success');
  configure(home, repo.name);
  const { page } = await launch({ HUB_TOKEN: github.token });
  await link(page, 'Review').click();
  await expect(page.getByText('The queue is clear')).toBeVisible();
  await tab(page, 'Trains');
  await expect(page.getByText('Nothing waits to merge')).toBeVisible();
  await button(page, 'Go to the queue').click();

  async function approve(title: string) {
    const { headSha } = await repo.openPull({ title });
    await repo.status(headSha, 'ci', 'success');
    await tab(page, 'Queue');
    await row(page, title).click();
    await expect(detail(page).getByRole('group', { name: 'Diff' })).toContainText(title);
    await button(detail(page), 'Approve, let Skep merge').click();
    await tab(page, 'Trains');
  }
  const train = page.getByRole('region', { name: 'Train into main' });
  await approve('Breaks the build');
  await expect(train).toContainText('Waits for the checks of main');
  await button(train, 'Show tests').click();
  await expect(terminal(page)).toContainText('42 tests pass');
  await repo.status((await repo.tip())!, 'ci', 'failure');
  await expect(train).toContainText('ci failed on main after #1 was merged');
  await approve('Comes next');
  await expect(train.getByRole('listitem')).toContainText('Comes next');
  await expectAccessible(page);

  await button(train, 'Revert').click();
  await expect(panel(page)).toContainText('Revert #1');
  await expect(button(train, 'Show the revert')).toBeVisible();
  await expect(panel(page)).toContainText('Opened pull request #3');
  await repo.close(3);
  await tab(page, 'Unshipped');
  await page.keyboard.press('Escape');
  await button(page, 'Actions for Revert #1').click();
  await page.getByRole('menuitem', { name: 'Discard' }).click();
  await button(page.getByRole('dialog'), 'Discard work').click();
  await tab(page, 'Trains');
  await button(train, 'Revert').click();
  await expect.poll(async () => (await repo.pulls()).length).toBe(4);
  await page.keyboard.press('Escape');

  await button(train, 'Resume').click();
  await button(page.getByRole('dialog'), 'Resume the train').click();
  await expect.poll(() => repo.pulls()).toContainEqual(expect.objectContaining({ number: 2, merged: true }));
  await expect(page.getByText('The train has stopped')).toBeHidden();
});

test("an outsider's pull request into another branch is accepted and adopted", async ({ home, launch }) => {
  const repo = await github.createRepo({ files: { 'README.md': '# Test\n' } });
  await repo.commit('release', { version: '1\n' });
  const theirs = await repo.openPull({ title: 'Half done', as: 'outsider', base: 'release' });
  configure(home, repo.name);
  const { page } = await launch({ HUB_TOKEN: github.token });
  const dialog = page.getByRole('dialog');
  await link(page, 'Review').click();
  await row(page, 'Half done').click();
  await expect(detail(page).getByRole('group', { name: 'Diff' })).toContainText('Half done');
  await expect(button(detail(page), 'Adopt')).toBeDisabled();
  await button(detail(page), 'Accept for review').click();
  await button(dialog, 'Accept and run its code').click();
  await expect(dialog).toBeHidden();

  await button(detail(page), 'Adopt').click();
  await dialog.getByRole('textbox').fill('Finish it.');
  await expectAccessible(page);
  await button(dialog, 'Adopt').click();
  await expect(detail(page)).toContainText('You have adopted it.');
  await expect(button(detail(page), 'Adopt')).toBeHidden();
  await expect(terminal(page)).toContainText('Opened pull request #2');
  await row(page, '#2').click();
  await expect(detail(page)).toContainText('into release');
  await expect(detail(page).getByRole('group', { name: 'Diff' })).toContainText('finish.txt');
  const ours = (await repo.pulls()).find(({ number }) => number === 2)!;
  expect(repo.git('rev-parse', `${ours.head.sha}^`)).toBe(theirs.headSha);
});
