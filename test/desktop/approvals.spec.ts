import { expect } from '@playwright/test';
import { button, call, expectAccessible, link, openIssues, panel, row, test } from '../support/window.ts';

const AGENT = String.raw`
  skep tool comment "{\"body\":\"Notes on $SKEP_ITEM\\n\\nThe whole text. <!-- unseen -->\"}"
  echo "$SKEP_ITEM" > fix.txt`;

test('rules are edited, and what they hold is answered in bulk by keyboard', async ({
  project: { page },
}) => {
  await call(page, 'settings.set', { path: ['backends', 'mine', 'command'], value: ['sh', '-ec', AGENT] });
  await link(page, 'Inbox').click();
  await page.getByRole('tab', { name: 'Approvals' }).click();
  await expect(page.getByText('Nothing waits for your yes')).toBeVisible();
  await button(page, 'Edit rules').click();
  const dialog = page.getByRole('dialog');
  for (const action of ['Comment', 'Push']) {
    await button(dialog, 'Add rule').click();
    await dialog.getByLabel('Action').last().selectOption(action);
  }
  await dialog.getByLabel('Paths').fill('docs, *.{md,txt}');
  await dialog.getByLabel('Repositories').first().fill('acme/apx');
  await expect(dialog).toContainText('matches nothing: acme/apx');
  await expectAccessible(page);
  await dialog.getByLabel('Repositories').first().fill('acme/api');
  await button(dialog, 'Save rules').click();
  await expect(dialog).toBeHidden();
  expect((await call(page, 'settings.get', {})).approvals).toEqual([
    { action: 'comment', repos: ['acme/api'] },
    { action: 'push', paths: ['docs', '*.{md,txt}'] },
  ]);

  await openIssues(page, 'Early', 'Late');
  await call(page, 'items.fix', { item: 'acme/api#1' });
  await expect(page.getByText('0 of 2 ticked')).toBeVisible();
  await row(page, 'Notes on acme/api#1').press('ControlOrMeta+a');
  await expect(page.getByRole('region', { name: 'The request in full' })).toContainText('<!-- unseen -->');
  await call(page, 'items.fix', { item: 'acme/api#2' });
  await expect(page.getByText('2 of 4 ticked')).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Shift+A');
  await expect(page.getByText('0 of 2 ticked')).toBeVisible();
  await expect(row(page, 'Early')).toHaveCount(0);

  const push = row(page, 'Push');
  await push.press('Space');
  await push.press('Enter');
  await expect(panel(page).getByRole('group', { name: 'Diff' })).toContainText('fix.txt');
  await link(page, 'Home').click();
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Needs your yes' })
    .getByRole('button', { name: 'Review' })
    .click();
  await push.press('Space');
  await button(page, 'Reject ticked').click();
  await button(dialog, 'Reject').click();
  await expect(page.getByText('Nothing waits for your yes')).toBeVisible();
  await expect
    .poll(async () => (await call(page, 'runs.list', {})).map(({ state }: { state: string }) => state).sort())
    .toEqual(['done', 'stopped']);
});
