import { expect } from '@playwright/test';
import { button, expectAccessible, link, openIssues, panel, test } from '../support/window.ts';

test('the palette, rows, menus and panel work by keyboard', async ({ project: { page } }) => {
  await openIssues(page, 'First', 'Second');
  const { keyboard } = page;

  await keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('combobox', { name: 'Search' })).toBeFocused();
  await expectAccessible(page);
  await keyboard.type('activ');
  await expect(page.getByRole('option')).toHaveText(['Activity', 'Agent activity', 'About Activity']);
  await keyboard.press('Enter');

  const rows = page.getByRole('row').filter({ has: page.getByRole('gridcell') });
  await expect(rows).toHaveCount(2);
  await button(page, 'Group by repository').focus();
  await keyboard.press('Tab');
  await expect(rows.first()).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(rows.last()).toBeFocused();

  await keyboard.press('Enter');
  await expect(panel(page)).toBeFocused();
  await expect(panel(page).getByRole('tab', { name: 'Text' })).toBeVisible();
  await keyboard.press('Escape');
  await expect(panel(page)).toBeHidden();
  await expect(rows.last()).toBeFocused();

  await keyboard.press('Shift+F10');
  await expect(page.getByRole('menuitem', { name: 'Fix' })).toBeFocused();
  await expectAccessible(page);
  await keyboard.press('ArrowDown');
  await expect(page.getByRole('menuitem', { name: 'Give direction' })).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(page.getByRole('menuitem', { name: 'Hold' })).toBeFocused();
  await keyboard.press('Enter');
  await expect(rows.last()).toContainText('On hold');
  await expect(rows.last()).toBeFocused();

  await button(page, 'About Activity').press('Enter');
  await expect(panel(page)).toContainText('Activity lists every open issue');
  await expectAccessible(page);
});

test('sections are moved and hidden by mouse and keyboard, and stay so', async ({ project: { page } }) => {
  const links = page.getByRole('navigation').getByRole('link');
  await link(page, 'Runs').press('Alt+ArrowUp');
  await expect(links).toHaveText([
    /Home/,
    /Inbox/,
    /Runs/,
    /Activity/,
    /Agents/,
    /Projects/,
    /Review/,
    /Cost/,
    /Governor/,
    /Audit log/,
  ]);
  await expect(link(page, 'Runs')).toBeFocused();
  await link(page, 'Activity').dragTo(link(page, 'Home'));
  await link(page, 'Projects').press('Shift+F10');
  await page.getByRole('menuitem', { name: 'Hide' }).click();

  await page.reload();
  await expect(links).toHaveText([
    /Activity/,
    /Home/,
    /Inbox/,
    /Runs/,
    /Agents/,
    /Review/,
    /Cost/,
    /Governor/,
    /Audit log/,
  ]);
  await button(page, '1 hidden').click();
  await page.getByRole('menuitem', { name: 'Show Projects' }).click();
  await expect(link(page, 'Projects')).toBeVisible();
});
