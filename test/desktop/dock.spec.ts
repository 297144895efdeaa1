import { expect } from '@playwright/test';
import { button, expectAccessible, link, panel, row, startTask, terminal, test } from '../support/window.ts';

test('a terminal takes keys, can be left, pops out and stops', async ({ project: { app, page } }) => {
  await startTask(page, 'Listen');
  await expect(terminal(page)).toContainText('listening');
  await terminal(page).press('Enter');
  await page.keyboard.type('ask\n');
  await expect(terminal(page)).toContainText('heard <ask>');
  await page.keyboard.type('!\n');
  // One answer to each query: the engine's, and none from the view.
  await expect(terminal(page)).toContainText(/heard <\^\[\?[\d;]+c\^\[\d+;\d+R!>/);

  await app.evaluate(({ clipboard }) => clipboard.writeText('pasted'));
  await page.keyboard.press('ControlOrMeta+v');
  await page.keyboard.press('Enter');
  await expect(terminal(page)).toContainText('heard <pasted>');
  await page.keyboard.press('F6');
  await expect(terminal(page)).toBeFocused();
  await expectAccessible(page);

  const opening = app.waitForEvent('window');
  await button(page, 'Pop out').click();
  const popped = await opening;
  await expect(terminal(popped)).toContainText('heard <pasted>');
  await expect(popped.getByRole('navigation')).toHaveCount(0);
  await expect(terminal(page)).toBeHidden();
  await popped.keyboard.type('outside\n');
  await expect(terminal(popped)).toContainText('heard <outside>');
  await expectAccessible(popped);

  await button(popped, 'Stop').click();
  await button(popped, 'Stop run').click();
  await link(page, 'Runs').click();
  await row(page, 'Stopped').click();
  await expect(panel(page)).toContainText('Work is kept');
  await button(panel(page), 'Discard workspace').click();
  await button(page.getByRole('dialog'), 'Discard workspace').click();
  await expect(button(panel(page), 'Open workspace')).toBeHidden();
});
