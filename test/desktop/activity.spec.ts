import { expect } from '@playwright/test';
import type { Launched } from '../support/desktop.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../support/gitea.ts';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

test('rows keep their places while they are pointed at', async ({ project: { page } }) => {
  await openIssues(page, 'Issue A', 'Issue B', 'Issue C');
  await link(page, 'Activity').click();
  const rows = page.getByRole('row').filter({ hasText: /Issue [ABC]/ });
  await expect(rows).toHaveCount(3);
  const [first, second, third] = (await rows.allTextContents()).map((text) => ({
    ref: `acme/${/api#\d/.exec(text)![0]}`,
    title: /Issue [ABC]/.exec(text)![0],
  }));

  await row(page, third!.title).hover();
  const place = await row(page, third!.title).boundingBox();
  await call(page, 'items.hold', { item: first!.ref });
  await call(page, 'items.close', { item: second!.ref });
  await expect(row(page, first!.title)).toContainText('On hold');
  await expect(rows).toHaveCount(2);
  expect(await row(page, third!.title).boundingBox()).toEqual(place);

  await page.getByRole('heading', { name: 'Activity' }).hover();
  await expect(rows).toContainText([third!.title, first!.title]);
});

test('a long list is virtual and can be walked to its end', async ({ project: { page } }) => {
  await openIssues(page, ...Array.from({ length: 260 }, (_, index) => `Issue ${index}`));
  await link(page, 'Activity').click();
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '261');
  await page.getByRole('row').nth(1).press('End');
  await expect(page.locator('[aria-rowindex="261"]')).toBeFocused();
  await expect(page.locator('[aria-rowindex="261"]')).toBeInViewport();
  expect(await page.getByRole('row').count()).toBeLessThan(40);
  await page.keyboard.press('Home');
  await expect(page.locator('[aria-rowindex="2"]')).toBeFocused();
});

test('hostile titles and bodies stay text', async ({ project: { page } }) => {
  const title = '<img src=x onerror="document.title=1"> {{ 1 + 1 }}';
  const body = [
    '<script>document.title = 1</script><b>raw</b> **bold**',
    '[run](javascript:alert(1)) [file](file:///tmp) ![pixel](https://example.test/pixel.png)',
  ].join('\n\n');
  await call(page, 'items.create', { repo: 'acme/api', title, body });
  await link(page, 'Activity').click();
  await row(page, title).click();

  await expect(panel(page).getByRole('heading', { name: title })).toBeVisible();
  await expect(panel(page)).toContainText('<script>document.title = 1</script><b>raw</b> bold');
  await expect(panel(page).getByRole('link')).toHaveText(['Image: pixel']);
  await expect(page.locator('body').locator('img, script, b')).toHaveCount(0);
  await expect(page).toHaveTitle('Skep');
  await expectAccessible(page);
});

test.describe('on Gitea', () => {
  let gitea: Gitea;
  test.beforeAll(async () => {
    const reason = await giteaSkipReason('the window on Gitea');
    test.skip(reason !== null, reason ?? '');
    gitea = await startGitea();
  });
  test.afterAll(() => gitea?.stop());

  async function addByAddress({ page }: Launched, name: string) {
    await button(page, 'Add my repository').click();
    await page.getByLabel('Folder or address').fill(`${gitea.url}/${name}`);
    await button(page, 'Continue').click();
    await page.getByRole('radio', { name: 'Gitea or Forgejo' }).check();
    await page.getByRole('radio', { name: 'Token variable' }).check();
    await page.getByLabel('Variable name').fill('GITEA_TOKEN');
    await button(page.getByRole('dialog'), 'Sign in').click();
    await button(page.getByRole('dialog'), 'Add repository').click();
    await expect(page.getByRole('article', { name })).toBeVisible();
    await link(page, 'Activity').click();
    return page;
  }

  test('Accept shows what Markdown hides, and accepts only that version', async ({ launch }) => {
    const repo = await gitea.createRepo();
    const body = 'Plain\u200b words <!-- and hidden ones -->';
    const number = await repo.openIssue({ title: 'From outside', body, as: 'outsider' });
    await repo.comment(number, 'Me too', 'outsider');
    await repo.comment(number, 'Confirmed', 'collaborator');
    const page = await addByAddress(await launch({ GITEA_TOKEN: gitea.token }), repo.name);
    const dialog = page.getByRole('dialog');

    await row(page, 'From outside').click();
    await expect(page.getByRole('article', { name: 'Comment by outsider' })).toContainText(
      'Not shown to agents',
    );
    await expect(page.getByRole('article', { name: 'Comment by collaborator' })).not.toContainText(
      'Not shown',
    );

    await button(panel(page), 'Accept').click();
    await expect(dialog.getByRole('mark')).toHaveText(['U+200B', '<!-- and hidden ones -->']);
    await expectAccessible(page);

    await repo.api('PATCH', `/issues/${number}`, { body: 'Other words' }, 'outsider');
    await call(page, 'items.get', { item: `${repo.name}#${number}` });
    await button(dialog, 'Accept this text').click();
    await expect(dialog.getByRole('alert')).toContainText('changed');
    await button(dialog, 'Show the new text').click();
    await expect(dialog).toContainText('Other words');
    await button(dialog, 'Accept this text').click();
    await expect(button(row(page, 'From outside'), 'Fix')).toBeVisible();
  });

  test('Merge takes the commit whose diff is shown, never a newer one', async ({ launch }) => {
    const repo = await gitea.createRepo();
    const pull = await repo.openPull({ title: 'A change', files: { 'a.txt': 'first version\n' } });
    const page = await addByAddress(await launch({ GITEA_TOKEN: gitea.token }), repo.name);
    await row(page, 'A change').click();
    await expect(panel(page)).toContainText('first version');

    const newer = await repo.commit(pull.branch, { 'a.txt': 'second version\n' });
    await repo.status(newer, 'lint', 'skipped');
    await expect(async () => {
      const item = await call(page, 'items.get', { item: `${repo.name}#${pull.number}` });
      expect(item).toMatchObject({
        stage: expect.stringMatching(/^(unread|ready)$/),
        pull: { headSha: newer },
      });
    }).toPass();
    await expect(panel(page)).toContainText('There is a newer commit');
    await expect(panel(page)).toContainText('first version');
    await button(panel(page), 'Merge now').click();
    await expect(page.getByRole('dialog', { name: 'That did not work' })).toBeVisible();
    await expectAccessible(page);
    expect(await repo.pulls()).toMatchObject([{ merged: false }]);

    await button(page.getByRole('dialog'), 'Dismiss').click();
    await button(panel(page), 'Show the new diff').click();
    await expect(panel(page)).toContainText('second version');
    await panel(page).getByRole('tab', { name: 'Checks' }).click();
    await expect(panel(page).getByRole('list', { name: 'Checks' })).toContainText('Skipped');
    await button(panel(page), 'Merge now').click();
    await expect.poll(() => repo.pulls()).toMatchObject([{ merged: true }]);
    expect(await repo.readFile('a.txt')).toBe('second version\n');
  });
});
